// Each round takes the lowest bit of the mask.

[[clang::overloadable]] unsigned long deposit(unsigned long value, unsigned long mask) {
  unsigned long result = 0;
  for (; mask; mask &= mask - 1, value >>= 1)
    result |= mask & -mask & -(value & 1);
  return result;
}

[[clang::overloadable]] unsigned long extract(unsigned long value, unsigned long mask) {
  unsigned long result = 0;
  for (unsigned long place = 1; mask; mask &= mask - 1, place <<= 1)
    result |= value & mask & -mask ? place : 0;
  return result;
}

[[clang::overloadable]] unsigned deposit(unsigned value, unsigned mask) {
  return deposit((unsigned long)value, (unsigned long)mask);
}

[[clang::overloadable]] unsigned extract(unsigned value, unsigned mask) {
  return extract((unsigned long)value, (unsigned long)mask);
}
