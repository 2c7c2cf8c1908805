// A loop over sqrt vectorizes, and leaves in errno what the scalar loop would.
// NOT-WINDOWS: MinGW's sqrt sets errno for a NaN
// FLAGS: -O2 -lm
// FLAGS: -O3 -fno-strict-aliasing -lm
// LEVELS: all
// ASM-MUST: \ssqrtps
// ASM-MUST: vsqrtpd.*ymm
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define LOOPS(EACH)                                                                                    \
  EACH(floats, f[i + 200] = sqrtf(f[i]))                                                               \
  EACH(doubles, d[i + 200] = sqrt(d[i]))                                                               \
  EACH(guarded, f[i + 200] = f[i] >= 0 ? sqrtf(f[i]) : 0)                                              \
  EACH(every_other, if (i & 1) d[i + 200] = sqrt(d[i]))                                                \
  EACH(unused, (void)sqrt(d[i]); d[i + 200] = 1)                                                       \
  EACH(two_roots, d[i + 200] = sqrt(fabs(d[i])) + sqrtf(f[i]))                                         \
  EACH(to_ints, k[i] = sqrtf(f[i]) > 3)                                                                \
  EACH(reads_errno, d[i + 200] = sqrt(d[i]); k[i] = errno)                                             \
  EACH(clears_errno, errno = 0; d[i + 200] = sqrt(d[i]))

#define BODY(...) (float *f, double *d, int *k, int n) { for (int i = 0; i < n; i++) { __VA_ARGS__; } }
#define DEFINE(name, ...)                                                                              \
  __attribute__((noinline)) void name BODY(__VA_ARGS__)                                                \
  __attribute__((optnone)) void plain_##name BODY(__VA_ARGS__)
LOOPS(DEFINE)

typedef void Loop(float *, double *, int *, int);

static int differs(const char *name, Loop *fast, Loop *plain) {
  static const double odd[] = {-1, -0.0, NAN, -INFINITY, -1e-30};
  for (int n = 0; n < 100; n += 1 + n / 3)
    for (int place = 0; place <= n; place++)
      for (int kind = 0; kind < 5; kind++) {
        struct { float f[400]; double d[400]; int k[100], error; } all[2];
        memset(all, 0, sizeof all);
        for (int twin = 0; twin < 2; twin++) {
          for (int i = 0; i <= n; i++)
            all[twin].f[i] = all[twin].d[i] = i == place ? odd[kind] : i + 0.5;
          errno = EINTR;
          (twin ? plain : fast)(all[twin].f, all[twin].d, all[twin].k, n);
          all[twin].error = errno;
          all[twin].f[place + 200] = all[twin].d[place + 200] = 0;
        }
        if (memcmp(all, all + 1, sizeof *all))
          return printf("%s: length %d, place %d, kind %d\n", name, n, place, kind);
      }
  return 0;
}

int main(void) {
  int failures = 0;
#define CHECK(name, ...) failures += differs(#name, name, plain_##name);
  LOOPS(CHECK)
  // The loop's own store to errno comes after the library's.
  float negative = -1;
  to_ints(&negative, 0, &errno, 1);
  return failures || errno != 0;
}
