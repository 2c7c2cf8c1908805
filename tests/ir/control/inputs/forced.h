__attribute__((always_inline)) inline unsigned extract(unsigned x) { return _pext_u32(x, 0xf0f0); }
