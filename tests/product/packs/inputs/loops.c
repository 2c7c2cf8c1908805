// Loops that gain at some level of each architecture. Prints one checksum of all their results.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define KERNEL __attribute__((noinline))
enum { N = 1003 };

KERNEL int dot_bytes(const int8_t *a, const int8_t *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

KERNEL void multiply(uint64_t *restrict out, const uint64_t *in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = out[i] * in[i] + 1;
}

KERNEL void axpy(float *restrict y, const float *x, float a, int n) {
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}

// Unrolled, both factors are constants.
KERNEL __attribute__((clone)) void ramp(float *restrict y) {
  for (int i = 0; i < 64; i++)
    y[i] = (float)i * 0.1f + y[i];
}

KERNEL uint64_t count_bits(uint64_t x) {
  uint64_t sum = 0;
  for (; x != 1; x = x & 1 ? 3 * x + 1 : x / 2)
    sum += __builtin_popcountll(x) + __builtin_clzll(x);
  return sum;
}

KERNEL float dot(const float *a, const float *b, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

KERNEL __attribute__((clone)) float marked_dot(const float *a, const float *b, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

// Vectors and structures cross from a clone to baseline code.
typedef float quad __attribute__((vector_size(16)));
typedef struct {
  double part[5];
} large;

KERNEL static quad twice(quad x) { return x + x; }
KERNEL static double third(double x) { return floor(x / 4); }

KERNEL __attribute__((clone)) large crossing(large in, quad x, long a, long b, long c, long d,
                                             long e, long f, long g, long h, long i) {
  in.part[1] += twice(x)[2] + third(in.part[0]) + (double)(a + b + c + d + e + f + g + h + i);
  return in;
}

static uint64_t checksum, seed = 1;
static uint64_t next(void) { return (seed = seed * 6364136223846793005u + 1442695040888963407u); }
static void mix(const void *data, size_t size) {
  while (size--)
    checksum = checksum * 1099511628211u + ((const uint8_t *)data)[size];
}

int main(void) {
  static int8_t a[N], b[N];
  static uint64_t p[N], q[N];
  static float x[N], y[N];
  for (int i = 0; i < N; i++) {
    a[i] = next() >> 56, b[i] = next() >> 56, p[i] = next(), q[i] = next();
    x[i] = (int32_t)(next() >> 32) * 0x1p-31f, y[i] = (int32_t)(next() >> 32) * 0x1p-31f;
  }
  for (int n = 1; n < N; n += 59) {
    uint64_t whole = dot_bytes(a, b, n) + count_bits(n + 1);
    multiply(p, q, n);
    axpy(y, x, 0.3f, n);
    ramp(y);
    float sums[] = {dot(x, y, n), marked_dot(x, y, n)};
    large out = crossing((large){{n, 2}}, (quad){1, 2, n, 4}, 1, 2, 3, 4, 5, 6, 7, 8, n);
    if (out.part[1] != 2 + 2 * n + n / 4 + 36 + n)
      return 1;
    mix(&whole, sizeof whole), mix(sums, sizeof sums);
  }
  mix(p, sizeof p), mix(y, sizeof y);
  printf("%016llx\n", (unsigned long long)checksum);
}
