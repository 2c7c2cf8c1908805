// LLVM recognizes this loop, and turns it into a look-up in a table.
static unsigned add_byte(unsigned crc, unsigned char byte) {
  crc ^= byte;
  for (int bit = 0; bit < 8; bit++)
    crc = crc & 1 ? crc >> 1 ^ 0x82f63b78 : crc >> 1;
  return crc;
}

static unsigned add(unsigned crc, unsigned long data, int bytes) {
  for (int i = 0; i < bytes; i++)
    crc = add_byte(crc, data >> 8 * i);
  return crc;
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
