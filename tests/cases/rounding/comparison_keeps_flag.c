// A comparison raises its flag where it stands, though its branch comes after a switch of mode or a test of the flags.
// FLAGS: -O1 -lm
// FLAGS: -O2 -lm
// LEVELS: all
#include <fenv.h>
#pragma STDC FENV_ACCESS ON

__attribute__((noinline)) double before_switch(double a, double b) {
  double r;
  {
#pragma STDC FENV_ROUND FE_UPWARD
    r = a - b;
  }
  return r > 1e3 ? r * 3 : r;
}

int raised;

__attribute__((noinline)) double before_test(double a) {
  int is_large = a > 1e3;
  raised = fetestexcept(FE_INVALID);
  return is_large ? a * 3 : a;
}

int main(void) {
  volatile double nan = __builtin_nan("");
  nan = before_switch(nan, 1);
  int kept = fetestexcept(FE_INVALID);
  feclearexcept(FE_ALL_EXCEPT);
  nan = before_test(nan);
  return !(kept && raised);
}
