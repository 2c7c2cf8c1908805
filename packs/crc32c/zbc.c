// Barrett's reduction, with all polynomials mirrored.
static unsigned add(unsigned crc, unsigned long data, int bytes) {
  // x^96 divided by the polynomial, and the polynomial, each without its highest term.
  const unsigned long reciprocal = 0xa434f61c6f5389f8, polynomial = 0x82f63b78;
  unsigned long dividend = (crc ^ data) << (64 - 8 * bytes);
  unsigned long quotient = __builtin_riscv_clmul_64(dividend, reciprocal) << 1 ^ dividend;
  unsigned remainder = __builtin_riscv_clmulr_64(quotient, polynomial << 32) >> 32;
  return bytes < 4 ? remainder ^ crc >> 8 * bytes : remainder;
}

[[clang::overloadable]] unsigned crc32c(unsigned crc, unsigned char data) {
  return add(crc, data, sizeof data);
}
[[clang::overloadable]] unsigned crc32c(unsigned crc, unsigned short data) {
  return add(crc, data, sizeof data);
}
[[clang::overloadable]] unsigned crc32c(unsigned crc, unsigned data) {
  return add(crc, data, sizeof data);
}
[[clang::overloadable]] unsigned crc32c(unsigned crc, unsigned long data) {
  return add(crc, data, sizeof data);
}
