// These loops keep the order of their source.
// FLAGS: -O2 -fvector-sums -fopenmp-simd -ffp-contract=off
// FLAGS: -O0 -fvector-sums -ffp-contract=off
// LEVELS: all
#include "inputs/order.h"

#define APART __attribute__((noinline)) static

static float total, *lent, prefixes[MOST];

APART float global(const float *a, int n) { total = 0; for (int i = 0; i < n; i++) total += a[i]; return total; }
APART float lent_before(const float *a, int n) { float s = 0; lent = &s; for (int i = 0; i < n; i++) s += a[i]; return *lent; }
APART float running(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) prefixes[i] = s += a[i]; return s; }
APART float leaving(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) { float x = a[i]; if (x > 1e30f) break; s += x; } return s; }

// The compensation is a sum by its form.
APART float compensation(const float *a, const float *b, int n) {
  float s = 0, lost = 0;
  for (int i = 0; i < n; i++) { float next = s + a[i]; lost += b[i] + 0 * (next - s); s = next; }
  return lost;
}

APART float two_loops(const float *a, int n, int wants_first) {
  float first = 0, second = 0;
  for (int i = 0; i < n; i++) {
#pragma clang fp reassociate(off)
    first += a[i];
  }
  for (int i = 0; i < n; i++) second += a[i];
  return wants_first ? first : second;
}

APART double precise(const double *a, int n) {
#pragma float_control(precise, on)
  double s = 0;
  for (int i = 0; i < n; i++) s = s + a[i];
  return s;
}

APART double constant_mode(const double *a, int n) {
#pragma STDC FENV_ROUND FE_TONEAREST
  double s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}

APART float section(float *s, const float *a, int n) {
  *s = 0;
#pragma omp simd reduction(+ : s[:1])
  for (int i = 0; i < n; i++) s[0] += a[i];
  return *s;
}

int main(void) {
  fill();
  CHECK(in_turn, float, 0, a[i], global(a, n))
  CHECK(in_turn, float, 0, a[i], lent_before(a, n))
  CHECK(in_turn, float, 0, a[i], running(a, n))
  CHECK(in_turn, float, 0, a[i], leaving(a, n))
  CHECK(in_turn, float, 0, b[i], compensation(a, b, n))
  CHECK(in_turn, float, 0, a[i], two_loops(a, n, 1))
  CHECK(in_lanes, float, 0, a[i], two_loops(a, n, 0))
  CHECK(in_turn, double, 0, a[i], precise(a, n))
  CHECK(in_turn, double, 0, a[i], constant_mode(a, n))
  CHECK(in_turn, float, 0, a[i], section(&total, a, n))
  return wrong;
}
