// The instructions whose intrinsics have other widths than the builtin.

#ifdef __x86_64__
[[clang::overloadable]] unsigned crc32c(unsigned crc, unsigned long data) {
  return __builtin_ia32_crc32di(crc, data);
}
#else
[[clang::overloadable]] unsigned crc32c(unsigned crc, unsigned char data) {
  return __builtin_arm_crc32cb(crc, data);
}

[[clang::overloadable]] unsigned crc32c(unsigned crc, unsigned short data) {
  return __builtin_arm_crc32ch(crc, data);
}
#endif
