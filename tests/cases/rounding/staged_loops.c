// A loop that needs several modes gives the bits of its unoptimized twin, at every length and overlap.
// FLAGS: -O2 -lm
// FLAGS: -O3 -fno-math-errno -fsanitize=address -lm
// FLAGS: -O3 -fno-math-errno -frounding-math -lm
// FLAGS: -O3 -fno-math-errno -flto=thin -fuse-ld=lld -lm
// LEVELS: all
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tailor/rounding.h>

static inline double chopped(double a, double b) {
#pragma STDC FENV_ROUND FE_TOWARDZERO
  return a * b;
}

static inline double below(long n) {
#pragma STDC FENV_ROUND FE_DOWNWARD
  return (double)n;
}

#define LOOPS(EACH)                                                                                    \
  EACH(two_modes, o[i] = tailor_add_up(a[i] * 0.1, b[i]))                                              \
  EACH(there_and_back, o[i] = tailor_div_down(tailor_mul_up(a[i], b[i]) / 3, b[i]) + 0.1)              \
  EACH(three_modes, o[i] = tailor_add_up(chopped(a[i], b[i]), a[i] / b[i]))                            \
  EACH(in_place, o[i] = tailor_mul_up(o[i] / 3, a[i]))                                                 \
  EACH(reads_last_store, o[i + 1] = tailor_add_up(o[i] * 0.3, a[i]))                                   \
  EACH(reads_ahead, o[i] = tailor_add_up(o[i + 3] * 0.3, a[i]))                                        \
  EACH(reads_own_store, o[i] = a[i] * 0.7; o[i + 4000] = tailor_add_up(b[i] * 0.1, o[i]))              \
  EACH(between_stores, o[i] = b[i]; ((double *)a)[i + 3000] = 2; t = 1 / o[i];                         \
       o[i] = 3; ((double *)a)[i + 3000] = tailor_mul_up(t, 3.0))                                      \
  EACH(behind_a_store, t = o[i] / 3; o[i + 1] = b[i]; ((double *)a)[i + 3000] = 2;                     \
       o[i] = tailor_mul_up(t, 0.7))                                                                   \
  EACH(two_recurrences, s += a[i] * b[i]; t = tailor_add_up(t, s))                                     \
  EACH(early_sum, s = tailor_add_up(s, a[i]); o[i] = a[i] * 3)                                         \
  EACH(early_last_value, t = a[i] / 3; o[i] = tailor_mul_up(a[i], b[i]))                               \
  EACH(one_recurrence, s = tailor_add_up(s * 0.3, a[i]))                                               \
  EACH(delayed, o[i] = tailor_add_down(t, b[i]); t = a[i] / 3)                                         \
  EACH(early_branch, if (a[i] / 3 > 0.5) o[i] = tailor_div_up(b[i] * 0.1, a[i]); else s += b[i])       \
  EACH(late_branch, double x = tailor_div_up(a[i] / 7, b[i]); if (x > 0.15) { o[i] = x; k++; })        \
  EACH(guarded_load, if (i < n / 2) o[i] = tailor_sub_down(a[2 * i] / 3, b[i]))                        \
  EACH(leaves_early, if (a[i] / 3 > 0.66) break; o[i] = tailor_add_up(a[i] / 3, b[i]))                 \
  EACH(backward, o[n - i] = tailor_add_up(a[n - i] * 0.1, b[i]))                                       \
  EACH(conversions, o[i] = tailor_sqrt_up(below(i + 0x7000000000000001)) - tailor_sqrt_down(a[i]))     \
  EACH(exact_points, o[i] = tailor_div_down(i / 1024.0, (i - 7) + 0.5) + tailor_div_up(a[i], b[i]))    \
  EACH(cancels_to_zero, o[i] = tailor_mul_down((double)(i - 7) + 3.0, a[i]))                           \
  EACH(library_call, o[i] = tailor_mul_up(sin(a[i]), b[i]))

#define BODY(...)                                                                                      \
  (double *o, const double *a, const double *b, int n) {                                               \
    double s = 0.1, t = 0.2;                                                                           \
    int k = 0;                                                                                         \
    for (int i = 0; i < n; i++) { __VA_ARGS__; }                                                       \
    o[8000] = s, o[8001] = t, o[8002] = k;                                                             \
  }
#define DEFINE(name, ...)                                                                              \
  __attribute__((noinline)) void name BODY(__VA_ARGS__)                                                \
  __attribute__((optnone)) void plain_##name BODY(__VA_ARGS__)
LOOPS(DEFINE)

typedef void Loop(double *, const double *, const double *, int);
enum { SIZE = 20000 };
static double data[2][SIZE];

static int differs(const char *name, Loop *fast, Loop *plain) {
  static const int lengths[] = {0, 1, 3, 63, 511, 512, 513, 1024, 1500}, offsets[] = {-3, -1, 0, 1, 600, 9000};
  for (int length = 0; length < 9; length++)
    for (int offset = 0; offset < 6; offset++) {
      for (int twin = 0; twin < 2; twin++) {
        double *all = data[twin];
        for (int i = 0; i < SIZE; i++)
          all[i] = 1 + i * 7919 % 1009 / 1013.0;
        (twin ? plain : fast)(all + 8, all + 8 + offsets[offset], all + 12000, lengths[length]);
      }
      if (memcmp(data[0], data[1], sizeof data[0]))
        return printf("%s: length %d, offset %d\n", name, lengths[length], offsets[offset]);
    }
  return 0;
}

int main(void) {
  int failures = 0;
#define CHECK(name, ...) failures += differs(#name, name, plain_##name);
  LOOPS(CHECK)
  return failures != 0;
}
