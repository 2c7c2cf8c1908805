// The quiet comparisons raise nothing for a NaN and the others raise invalid, in the widest type and in vectors.
// NOT-WINDOWS: clang and libgcc pass __float128 differently
// FLAGS: -O2 -ftrapping-math -lm
#include <fenv.h>
#include <math.h>

#ifdef __x86_64__
typedef __float128 wide;
#else
typedef long double wide;
#endif

// Each pair is less, equal, greater and unordered in turn. `truth` has a bit for each.
#define CHECK(T, test, truth, signals)                                                                 \
  {                                                                                                    \
    static T left[64], right[64];                                                                      \
    static int result[64];                                                                             \
    for (int i = 0; i < count; i++)                                                                    \
      left[i] = i % 4 == 3 ? NAN : i % 4, right[i] = 1;                                                \
    feclearexcept(FE_ALL_EXCEPT);                                                                      \
    for (int i = 0, n = count; i < n; i++) {                                                           \
      T a = left[i], b = right[i];                                                                     \
      result[i] = test;                                                                                \
    }                                                                                                  \
    wrong |= !!fetestexcept(FE_INVALID) != signals;                                                    \
    for (int i = 0; i < count; i++)                                                                    \
      wrong |= result[i] != (truth >> i % 4 & 1);                                                      \
  }
#define CHECK_ALL(T)                                                                                   \
  CHECK(T, isless(a, b), 1, 0) CHECK(T, islessequal(a, b), 3, 0) CHECK(T, isgreater(a, b), 4, 0)       \
  CHECK(T, !isgreaterequal(a, b), 9, 0) CHECK(T, islessgreater(a, b), 5, 0)                            \
  CHECK(T, isunordered(a, b), 8, 0) CHECK(T, a == b, 2, 0) CHECK(T, a != b, 13, 0)                     \
  CHECK(T, a < b, 1, 1) CHECK(T, a >= b, 6, 1)

volatile int count = 64;

int main(void) {
  int wrong = 0;
  CHECK_ALL(float) CHECK_ALL(double) CHECK_ALL(wide)
  return wrong;
}
