// Each form of sum takes the manual's order, for every count, however it is built.
// FLAGS: -O2 -fvector-sums -fopenmp-simd
// FLAGS: -O0 -g -fvector-sums -fopenmp-simd
// FLAGS: -O1 -fvector-sums
// FLAGS: -Og -g -fvector-sums -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
// FLAGS: -Os -fvector-sums
// FLAGS: -O3 -g -fvector-sums -fopenmp-simd -flto=thin -fuse-ld=lld
// FLAGS: -O2 -fvector-sums -fopenmp-simd -flto -fuse-ld=lld -fclone=all
// FLAGS: -O2 -fvector-sums -fsanitize=undefined
// LEVELS: all
// CPUS: qemu64
#include "inputs/order.h"

#include <stdlib.h>

#define APART __attribute__((noinline)) static

APART float plain(const float *a, int n) { float s = -0.0f; for (int i = 0; i < n; i++) s += a[i]; return s; }
APART double dot(const double *a, const double *b, long n) { double s = 1; for (long i = 0; i < n; i++) s -= a[i] * b[i]; return s; }
APART float positive(const float *a, const float *b, int n) { float s = 0; for (int i = 0; i < n; i++) if (a[i] > 0) s += b[i]; return s; }
APART double skipping(const double *a, int n) {
  double s = 0;
  for (int i = 0; i < n; i++) { double x = a[i]; if (x < 0) continue; s = x + s; }
  return s;
}
APART double twice(const double *a, const double *b, int n) { double s = 0; while (n--) s += *a++, s -= *b++; return s; }
APART float backwards(const float *a, unsigned n) { float s = 0; while (n) s += a[--n]; return s; }
APART double at_least_once(const double *a, int n) { double s = 0; int i = 0; do s += a[i]; while (++i < n); return s; }

APART float simd(const float *a, int n) {
  float s = 0;
#pragma omp simd reduction(+ : s)
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}

struct moments { double sum, squares; int above; float other; };
APART struct moments several(const double *a, int n) {
  struct moments m = {0};
  for (int i = 0; i < n; i++) m.sum += a[i], m.squares += a[i] * a[i], m.above += a[i] > 0;
  return m;
}
APART struct moments mixed(const double *a, const float *b, int n) {
  struct moments m = {0};
  for (int i = 0; i < n; i++) m.sum += a[i], m.other += b[i];
  return m;
}

struct pair { float x, y; };
APART struct pair in_register(struct pair p, const float *a, int n) { for (int i = 0; i < n; i++) p.x += a[i]; return p; }
APART double in_parameter(struct moments m, const double *a, int n) { for (int i = 0; i < n; i++) m.sum += a[i]; return m.sum; }

APART float adding_first(const float *a, int n) {
  float s = 0;
  for (int i = 0;; i++) { float x = a[i]; s += x; if (i == n - 1) break; }
  return s;
}
APART float testing_first(const float *a, int n) {
  float s = 0;
  for (int i = 0;; i++) { int k = i; if (k == n) break; s += a[k]; }
  return s;
}

APART float roundabout(const float *a, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) { if (0 && a[i] > 0) break; float next = s + a[i]; s = next; }
  return s;
}

APART float peek(const float *s) { return *(volatile const float *)s; }
APART float lent_later(const float *a, int n) {
  float last = 0;
  for (int round = 0; round < 2; round++) {
    float s = 0;
    for (int i = 0; i < n; i++) s += a[i];
    last = peek(&s);
  }
  return last;
}

APART float with_calls(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += peek(a + i); return s; }
APART double checked(const double *a, int n) { double s = 0; for (int i = 0; i < n; i++) { if (a[i] > 1e30) abort(); s += a[i]; } return s; }
APART float until(const float *a, const float *end) { float s = 0; for (;;) { if (a == end) break; s += *a++; } return s; }

APART float copying(float *to, const float *from, int n) { float s = 0; for (int i = 0; i < n; i++) s += to[i] = from[i]; return s; }
APART float copied(const float *a, int n, int gap) {
  static float room[3 * MOST];
  memcpy(room + MOST, a, n * sizeof *a);
  return copying(room + MOST + gap, room + MOST, n);
}

static inline double inlined(const double *a, int n) { double s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }

APART double rows(const double *a, int n) { double s = 0; for (int i = 0; i < n; i++) s += inlined(a + i, 3); return s; }

__attribute__((clone)) APART float marked(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i] * a[i]; return s; }

int main(void) {
  fill();
  CHECK(in_lanes, float, -0.0f, a[i], plain(a, n))
  CHECK(in_lanes, double, 1, -a[i] * b[i], dot(a, b, n))
  CHECK(in_lanes, float, 0, a[i] > 0 ? b[i] : -0.0f, positive(a, b, n))
  CHECK(in_lanes, double, 0, a[i] < 0 ? -0.0 : a[i], skipping(a, n))
  CHECK(in_lanes, double, 0, a[i] - b[i], twice(a, b, n))
  CHECK(in_lanes, float, 0, a[n - 1 - i], backwards(a, n))
  CHECK_RANGE(in_lanes, double, 1, MOST, 0, a[i], at_least_once(a, n))
  CHECK(in_lanes, float, 0, a[i], simd(a, n))
  CHECK(in_lanes, double, 0, a[i], several(a, n).sum)
  CHECK(in_lanes, double, 0, a[i] * a[i], several(a, n).squares)
  CHECK(in_lanes, double, 0, a[i], mixed(a, a_float, n).sum)
  CHECK(in_lanes, float, 0, a[i], mixed(a_double, a, n).other)
  CHECK(in_lanes, float, 3, a[i], in_register((struct pair){3}, a, n).x)
  CHECK(in_lanes, double, 3, a[i], in_parameter((struct moments){3}, a, n))
  CHECK_RANGE(in_lanes, float, 1, MOST, 0, a[i], adding_first(a, n))
  CHECK(in_lanes, float, 0, a[i], testing_first(a, n))
  CHECK(in_lanes, float, 0, a[i], roundabout(a, n))
  CHECK(in_lanes, float, 0, a[i], lent_later(a, n))
  CHECK(in_lanes, float, 0, a[i], with_calls(a, n))
  CHECK(in_lanes, double, 0, a[i], checked(a, n))
  CHECK(in_lanes, float, 0, a[i], until(a, a + n))
  CHECK(in_lanes, float, 0, a[i], copied(a, n, MOST))
  CHECK(in_lanes, float, 0, a[0], copied(a, n, 1))
  CHECK(in_lanes, double, 0, a[i] + a[i + 1] + a[i + 2], rows(a, n))
  CHECK(in_lanes, float, 0, a[i] * a[i], marked(a, n))
#define CONSTANT(count) CHECK_RANGE(in_lanes, double, count, count, 0, a[i], inlined(a, count))
  CONSTANT(1) CONSTANT(15) CONSTANT(16) CONSTANT(17) CONSTANT(32) CONSTANT(100)
  return wrong;
}
