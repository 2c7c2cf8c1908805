// Among fast-math code a sum has the manual's order too, unless it is precise.
// FLAGS: -O2 -fvector-sums -ffast-math
// FLAGS: -O0 -fvector-sums -ffast-math
// LEVELS: all
#include "inputs/order.h"

__attribute__((noinline)) float fast(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
__attribute__((optnone)) float precise(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }

int main(void) {
  fill();
  CHECK(in_lanes, float, 0, a[i], fast(a, n))
  CHECK(in_turn, float, 0, a[i], precise(a, n))
  return wrong;
}
