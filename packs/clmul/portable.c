// No branch or address depends on the operands.

// With only every fourth bit set in its factors, an ordinary product has room for its carries
// between the bits that matter.
static unsigned long low_half(unsigned long a, unsigned long b) {
  const unsigned long fourth = ~0ul / 15;
  unsigned long product = 0;
  for (int column = 0; column < 4; column++) {
    unsigned long sum = 0;
    for (int i = 0; i < 4; i++)
      sum ^= (a & fourth << i) * (b & fourth << ((column - i) & 3));
    product |= sum & fourth << column;
  }
  return product;
}

// Mirroring both factors mirrors the product.
static unsigned long mirrored_half(unsigned long a, unsigned long b) {
  return __builtin_elementwise_bitreverse(
      low_half(__builtin_elementwise_bitreverse(a), __builtin_elementwise_bitreverse(b)));
}

long clmul(long a, long b) { return low_half(a, b); }
long clmulh(long a, long b) { return mirrored_half(a, b) >> 1; }
long clmulr(long a, long b) { return mirrored_half(a, b); }
