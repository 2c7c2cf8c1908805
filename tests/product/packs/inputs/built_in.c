// Checks the built-in packs against definitions that go bit by bit, and prints a checksum.
#include <stdint.h>
#include <stdio.h>

#if !defined(__TAILOR_CLMUL__) || !defined(__TAILOR_CRC32C__) || !defined(__TAILOR_BITS__)
#error "a feature macro is missing"
#endif

#define KERNEL __attribute__((noinline))
typedef unsigned long word;

KERNEL void products(word out[3], word a, word b) {
  out[0] = clmul(a, b), out[1] = clmulh(a, b), out[2] = clmulr(a, b);
}

KERNEL unsigned crcs(unsigned crc, word data) {
  crc = crc32c(crc32c(crc, (uint8_t)data), (uint16_t)data);
  return crc32c(crc32c(crc, (uint32_t)data), data);
}

KERNEL void masks(word out[4], word value, word mask) {
  out[0] = bit_deposit(value, mask), out[1] = bit_extract(value, mask);
  out[2] = bit_deposit((unsigned)value, (unsigned)mask);
  out[3] = bit_extract((unsigned)value, (unsigned)mask);
}

static unsigned slow_crc(unsigned crc, word data, int bits) {
  for (int i = 0; i < bits; i++)
    crc = crc >> 1 ^ ((crc ^ data >> i) & 1 ? 0x82f63b78 : 0);
  return crc;
}

static word slow_move(word value, word mask, int deposits) {
  word result = 0;
  for (int i = 0, low = 0; i < 64; i++)
    if (mask >> i & 1)
      result |= deposits ? (value >> low++ & 1) << i : (value >> i & 1) << low++;
  return result;
}

#define CHECK(actual, expected)                                                                    \
  if (sum = sum * 31 + (actual), (actual) != (expected))                                           \
  return printf("%s is wrong for %lx and %lx\n", #actual, a, b), 1

int main(void) {
  word sum = 0, seed = 1, a = 0, b = 0, out[4];
  unsigned crc = ~0u;
  for (const char *text = "123456789"; *text; text++)
    crc = crc32c(crc, (unsigned char)*text);
  CHECK(~crc, 0xe3069283);

  const word edges[] = {0, 1, ~0ul, 1ul << 63, ~0ul >> 1};
  for (int round = 0; round < 2000; round++) {
    a = round < 25 ? edges[round / 5] : (seed = seed * 6364136223846793005u + 1, seed ^ seed >> 29);
    b = round < 25 ? edges[round % 5] : (seed = seed * 6364136223846793005u + 1, seed ^ seed >> 31);
    unsigned __int128 product = 0;
    for (int i = 0; i < 64; i++)
      product ^= b >> i & 1 ? (unsigned __int128)a << i : 0;
    products(out, a, b);
    CHECK(out[0], (word)product);
    CHECK(out[1], (word)(product >> 64));
    CHECK(out[2], (word)(product >> 63));
    crc = crcs(a, b);
    CHECK(crc, slow_crc(slow_crc(slow_crc(slow_crc(a, b, 8), b, 16), b, 32), b, 64));
    masks(out, a, b);
    CHECK(out[0], slow_move(a, b, 1));
    CHECK(out[1], slow_move(a, b, 0));
    CHECK(out[2], slow_move((unsigned)a, (unsigned)b, 1));
    CHECK(out[3], slow_move((unsigned)a, (unsigned)b, 0));
  }
  printf("%lx\n", sum);
  return 0;
}
