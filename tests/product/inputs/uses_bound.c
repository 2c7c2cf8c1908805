// Calls the functions of released `fpenv` IR.
#include <fenv.h>
#include <stdio.h>

double bound(double a, double b);
double strict(double a, double b);

int main(void) {
  double above = bound(1, 0x1p-60), nearest = strict(1, 3);
  fesetround(FE_UPWARD);
  double upward = strict(1, 3);
  fesetround(FE_TONEAREST);
  feclearexcept(FE_ALL_EXCEPT);
  strict(1, 0);
  printf("%a %a %a %d\n", above, nearest, upward, !!fetestexcept(FE_DIVBYZERO));
}
