#include <stdio.h>

// The number of the highest level that the program sees, from 1 to 5.
__attribute__((clone)) int level(void) {
  return 1 + !!__builtin_cpu_supports("x86-64-v2") + !!__builtin_cpu_supports("x86-64-v3") +
         !!__builtin_cpu_supports("x86-64-v4") + !!__builtin_cpu_supports("avx512vpopcntdq");
}

__attribute__((noinline)) unsigned squares(const unsigned *cells, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++)
    sum += cells[i] * cells[i];
  return sum;
}

unsigned cells[1000];
volatile int count = 1000;

int main(void) {
  for (int i = 0; i < count; i++)
    cells[i] = i;
  printf("%d %u\n", level(), squares(cells, count));
}
