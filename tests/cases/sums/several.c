// Each of a loop's sums takes the manual's order, in every form of loop, and whether or not its stores overlap its loads.
// FLAGS: -O2 -fvector-sums
// FLAGS: -O3 -fvector-sums -fno-clone -flto=thin -fuse-ld=lld
// LEVELS: all
#include "inputs/order.h"

#include <stdlib.h>

__attribute__((noinline)) static void look(void) { __asm__ volatile("" ::: "memory"); }

#define BODY(T) T x = from[i]; s += x; if (x > 0) t -= x * x; u += 3 * x; to[i] = 2 * x;
// A term that is only sometimes added may come last, if the loop is left right after it.
#define WHOLE(T) T x = from[i]; s += x; t -= x > 0 ? x * x : 0; u += 3 * x; to[i] = 2 * x;

#define FORM(T, name, ...)                                                                         \
  __attribute__((noinline)) static T name##_##T(T *to, const T *from, int n, int which) {          \
    T s = 0, t = 1, u = 2;                                                                         \
    int i = 0;                                                                                     \
    __VA_ARGS__                                                                                    \
    return which == 0 ? s : which == 1 ? t : u;                                                    \
  }                                                                                                \
  static T run_##name##_##T(const T *a, int n, int gap, int which) {                               \
    static T room[3 * MOST];                                                                       \
    memcpy(room + MOST, a, n * sizeof *a);                                                         \
    return name##_##T(room + MOST + gap, room + MOST, n, which);                                   \
  }                                                                                                \
  static void check_##name##_##T(int gap) {                                                        \
    CHECK_RANGE(in_lanes, T, 1, 150, 0, a[i], run_##name##_##T(a, n, gap, 0))                      \
    CHECK_RANGE(in_lanes, T, 1, 150, 1, a[i] > 0 ? -a[i] * a[i] : -0.0f, run_##name##_##T(a, n, gap, 1)) \
    CHECK_RANGE(in_lanes, T, 1, 150, 2, 3 * a[i], run_##name##_##T(a, n, gap, 2))                  \
  }

#define FORMS(DO, T)                                                                               \
  DO(T, counted, for (; i < n; i++) { BODY(T) })                                                   \
  DO(T, at_least_once, do { BODY(T) } while (++i < n);)                                            \
  DO(T, adding_first, for (;; i++) { WHOLE(T) if (i == n - 1) break; })                            \
  DO(T, testing_first, for (;; i++) { if (i == n) break; BODY(T) })                                \
  DO(T, checked, for (; i < n; i++) { if (from[i] > 1e30) abort(); BODY(T) })                      \
  DO(T, calling, for (; i < n; i++) { BODY(T) look(); })

FORMS(FORM, float)
FORMS(FORM, double)

int main(void) {
  fill();
#define RUN(T, name, ...) check_##name##_##T(0), check_##name##_##T(-1), check_##name##_##T(MOST);
  FORMS(RUN, float)
  FORMS(RUN, double)
  return wrong;
}
