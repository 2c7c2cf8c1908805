// Times the kernels of interval.c or elementwise.c, on data that fits the first-level cache.
#include "../timing.h"

// The padding keeps the arrays off one cache set.
enum { BYTES = 7168, PADDING = 192 };

#define TIME(name, T)                                                                              \
  do {                                                                                             \
    void name##_##T(int, T *, T *, const T *, const T *, const T *, const T *);                    \
    enum { N = BYTES / sizeof(T) };                                                                \
    static _Alignas(64) T data[6][(BYTES + PADDING) / sizeof(T)];                                  \
    for (int row = 2; row < 6; row++)                                                              \
      for (int i = 0; i < N; i++)                                                                  \
        data[row][i] = 1 + (T)((i * 7919 + row / 2 * 104729) % 1009) / 1013 + (T)(row % 2) / 1019; \
    double time =                                                                                  \
        BEST_NS(30, 200, name##_##T(N, data[0], data[1], data[2], data[3], data[4], data[5]));     \
    report(#name "/" #T, time / N, checksum(data, sizeof data));                                   \
  } while (0)

int main(void) {
  TIME(add, float);
  TIME(add, double);
  TIME(muladd, float);
  TIME(muladd, double);
  TIME(chain, float);
  TIME(chain, double);
  TIME(divide, float);
  TIME(divide, double);
}
