// <tailor/rounding.h> rounds each operation its own way, in the type of its operands, and leaves the pragmas alone.
// FLAGS: -O0 -std=c99 -Wall -Wextra -Wpedantic -Wshadow -Werror -lm
// FLAGS: -O2 -ffast-math -lm
// LEVELS: all
#define add_up(a, b) a programs own macro
#include <tailor/rounding.h>

static volatile double one = 1, three = 3, tiny = 1e-30;
static volatile float one_f = 1, three_f = 3;

#define NEIGHBOURS(step, name, operands) (name##_up operands - name##_down operands == step)

int main(void) {
  const double unit = 1.0 / 4503599627370496.0, unit_f = 1.0 / 8388608;
  int next = 1;
  return !(NEIGHBOURS(unit, tailor_add, (one, tiny)) && NEIGHBOURS(unit / 2, tailor_sub, (one, tiny)) &&
           NEIGHBOURS(unit / 4, tailor_div, (one, three)) && NEIGHBOURS(unit, tailor_sqrt, (three)) &&
           NEIGHBOURS(unit, tailor_mul, (one + unit, one + unit)) &&
           NEIGHBOURS(unit, tailor_fma, (tiny, tiny, one)) &&
           NEIGHBOURS(unit_f / 4, tailor_div, (one_f, three_f)) && NEIGHBOURS(unit_f, tailor_sqrt, (three_f)) &&
           NEIGHBOURS(unit, tailor_add, (one_f, tiny)) && NEIGHBOURS(unit / 4, tailor_div, (1, 3)) &&
           sizeof(tailor_fma_up(one_f, one_f, one_f)) == sizeof(float) &&
           tailor_add_up(tailor_add_up(one, tiny), tailor_mul_up(tiny, tiny)) == 1 + 2 * unit &&
           tailor_add_up(next++, 0.5) == 1.5 && next == 2 && one + tiny == 1);
}
