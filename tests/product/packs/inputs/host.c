// Runs kernels.cl through its C entries, and checks each result against plain C.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define RANGE unsigned dimensions, const size_t *size, const size_t *offset
#define CHECK(condition)                                                                           \
  if (!(condition))                                                                                \
  return printf("line %d: %s\n", __LINE__, #condition), 1

typedef struct {
  int64_t part[5];
} Large;
typedef double double4 __attribute__((vector_size(32)));
typedef float float4 __attribute__((vector_size(16)));

void product(int64_t *, int64_t *, int64_t *);
int product_run(int64_t *, int64_t *, int64_t *, RANGE);
int saxpy_run(float *, const float *, float, RANGE);
int ids_run(uint64_t *, RANGE);
int groups_run(uint64_t *, RANGE);
int by_value_run(int64_t *, Large, double4, short, float4, RANGE);

enum { N = 67 };
static const size_t n = N;
static uint64_t seed = 1;
static uint64_t next(void) { return seed = seed * 6364136223846793005u + 1, seed ^ seed >> 29; }

// A vector of three takes the room of four.
#define INTEGERS(NAME, T, LANES, ROOM)                                                             \
  {                                                                                                \
    int on_##NAME##_run(T *, T *, T *, RANGE);                                                     \
    static _Alignas(64) T a[N * ROOM], b[N * ROOM], out[5][N * ROOM];                              \
    const int bits = 8 * sizeof(T);                                                                \
    for (int i = ROOM; i < N * ROOM; i++)                                                          \
      a[i] = next() >> i % 64, b[i] = next();                                                      \
    on_##NAME##_run(out[0], a, b, 1, &n, NULL);                                                    \
    for (int i = 0; i < N * ROOM; i += i % ROOM == LANES - 1 ? ROOM - LANES + 1 : 1) {             \
      int zeros = bits, ones = 0;                                                                  \
      for (int bit = 0; bit < bits; bit++)                                                         \
        if (a[i] >> bit & 1)                                                                       \
          zeros = bits - 1 - bit, ones++;                                                          \
      CHECK(out[0][i] == (T)zeros && out[1][i] == (T)ones);                                        \
      CHECK(out[2][i] == (T)((unsigned __int128)a[i] * b[i] >> bits));                             \
      CHECK(out[3][i] == (a[i] < b[i] ? a[i] : b[i]) && out[4][i] == (a[i] < b[i] ? b[i] : a[i])); \
    }                                                                                              \
  }

#define FLOATS(NAME, T, LANES, ROOM, FMA)                                                          \
  {                                                                                                \
    int on_##NAME##_run(T *, T *, T *, RANGE);                                                     \
    static _Alignas(64) T a[N * ROOM], b[N * ROOM], out[6][N * ROOM];                              \
    for (int i = 0; i < N * ROOM; i++)                                                             \
      a[i] = next() * 0x1p-60, b[i] = (int64_t)next() * 0x1p-59;                                   \
    on_##NAME##_run(out[0], a, b, 1, &n, NULL);                                                    \
    for (int i = 0; i < N * ROOM; i += i % ROOM == LANES - 1 ? ROOM - LANES + 1 : 1) {             \
      CHECK(out[0][i] == fmin(a[i], b[i]) && out[1][i] == fmax(a[i], 5));                          \
      CHECK(out[2][i] == (T)sqrt(a[i]) && out[3][i] == FMA(a[i], b[i], a[i]));                     \
      CHECK(out[4][i] == 2 * a[i] + b[i] && out[5][i] == fmax(fmin(a[i], 9), b[i]));               \
    }                                                                                              \
  }

int main(void) {
  static int64_t a[N], b[N], out[N + 1];
  static float x[N], y[N];
  for (int i = 0; i < N; i++)
    a[i] = next(), b[i] = next(), x[i] = i, y[i] = 1;
  CHECK(product_run(a, b, out, 1, &n, NULL) == 0 && out[N] == 0);
  CHECK(saxpy_run(y, x, 0.5f, 1, &n, NULL) == 0);
  for (int i = 0; i < N; i++) {
    uint64_t expected = 0;
    for (int bit = 0; bit < 64; bit++)
      expected ^= b[i] >> bit & 1 ? (uint64_t)a[i] << bit : 0;
    CHECK(out[i] == (int64_t)expected && y[i] == 1 + 0.5f * i);
  }
  product((int64_t[]){3}, (int64_t[]){7}, out);
  CHECK(out[0] == 9);

  const size_t size[] = {5, 3, 2}, offset[] = {1, 2, 3};
  for (unsigned dimensions = 1, items = 1; dimensions <= 3; dimensions++) {
    uint64_t found[31] = {0};
    items *= size[dimensions - 1];
    CHECK(ids_run(found, dimensions, size, offset) == 0 && found[items] == 0);
    for (unsigned i = 0; i < items; i++)
      CHECK(found[i] == 1 + i % 5 + (dimensions > 1) * 100 * (2 + i / 5 % 3) +
                            (dimensions > 2) * 10000 * (3 + i / 15) + 1000000 * dimensions);
  }
  CHECK(ids_run(NULL, 2, (size_t[]){4, 0}, NULL) == 0);
  CHECK(ids_run(NULL, 0, size, NULL) && ids_run(NULL, 4, size, NULL) &&
        ids_run(NULL, 1, NULL, NULL));
  uint64_t found[8];
  CHECK(groups_run(found, 1, (size_t[]){8}, NULL) == 0 && found[3] == 203 && found[6] == 212);
  CHECK(groups_run(found, 1, size, NULL) == 1);

  by_value_run(out, (Large){{10, 1, 2, 3, 4}}, (double4){0, 0, 0, 99}, -1000, (float4){0, 2000}, 1,
               (size_t[]){4}, (size_t[]){1});
  CHECK(out[1] == 1111 && out[4] == 1114);

  INTEGERS(char, int8_t, 1, 1)
  INTEGERS(uchar2, uint8_t, 2, 2)
  INTEGERS(char3, int8_t, 3, 4)
  INTEGERS(ushort4, uint16_t, 4, 4)
  INTEGERS(int, int32_t, 1, 1)
  INTEGERS(int3, int32_t, 3, 4)
  INTEGERS(uint8, uint32_t, 8, 8)
  INTEGERS(long, int64_t, 1, 1)
  INTEGERS(ulong2, uint64_t, 2, 2)
  FLOATS(float, float, 1, 1, fmaf)
  FLOATS(float2, float, 2, 2, fmaf)
  FLOATS(float4, float, 4, 4, fmaf)
  FLOATS(double3, double, 3, 4, fma)
  return 0;
}
