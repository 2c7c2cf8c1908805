#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 301 };

static uint64_t next_random(void) {
  static uint64_t seed = 1;
  seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
  return seed ^ seed >> 32;
}

static uint64_t mixed(uint64_t sum, const void *bytes, int size) {
  for (int i = 0; i < size; i++)
    sum = (sum ^ ((const unsigned char *)bytes)[i]) * 1099511628211ULL + 1;
  return sum;
}

// A loop over cells of type T, and a function that prints the checksum of its results.
// Which NaN a result is, is not promised.
#define LOOP(name, ...)                                                                            \
  __attribute__((noinline)) void name(T *out, const T *a, const T *b, int n) {                     \
    for (int i = 0; i < n; i++)                                                                    \
      __VA_ARGS__;                                                                                 \
  }                                                                                                \
  __attribute__((optnone, noinline)) void run_##name(void) {                                       \
    static T out[N], a[N + 1], b[N];                                                               \
    for (int i = 0; i < N; i++) {                                                                  \
      a[i] = (T)0.5 ? (T)(int16_t)next_random() / 97 : (T)next_random();                           \
      b[i] = (T)0.5 ? (T)(int8_t)next_random() / 7 : (T)next_random();                             \
    }                                                                                              \
    name(out, a, b, N);                                                                            \
    uint64_t sum = 0;                                                                              \
    for (int i = 0; i < N; i++)                                                                    \
      sum = out[i] != out[i] ? sum + 1 : mixed(sum, &out[i], sizeof(T));                           \
    printf(#name " %016llx\n", (unsigned long long)sum);                                           \
  }
