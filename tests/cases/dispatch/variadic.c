// target_clones forwards variadic arguments, in registers and on the stack, on the first call too.
// FLAGS: -O0
// FLAGS: -O2
// CPUS: qemu64
// LEVELS: all
// ASM-MUST: total\.avx2
#include <stdarg.h>

struct weights {
  double of[4];
};

__attribute__((target_clones("avx2", "default"))) double total(struct weights weights, int pairs, ...) {
  va_list list;
  va_start(list, pairs);
  double sum = 0;
  while (pairs--) {
    sum += weights.of[0] * va_arg(list, int);
    sum += weights.of[3] * va_arg(list, double);
  }
  va_end(list);
  return sum;
}

int main(void) {
  struct weights weights = {{100, 0, 0, 2}};
  return total(weights, 10, 1, .5, 2, .5, 3, .5, 4, .5, 5, .5, 6, .5, 7, .5, 8, .5, 9, .5, 10, .5) != 5510;
}
