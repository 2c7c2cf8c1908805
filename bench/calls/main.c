#include "../timing.h"

long next(long);

int main(void) {
  long x = 0;
  double time = BEST_NS(40, 200000, x = next(x));
  report("call", time, x);
}
