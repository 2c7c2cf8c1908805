#include "shared.h"
int cells[64] = {1, 2, 3};
volatile int rounds = 10;
__attribute__((noinline)) int count_ones(int end) {
  int sum = 0;
  for (int i = 0; i < end; i++)
    sum += ones(i);
  return sum;
}
int main() {
  int sum = 0;
  for (int i = 0; i < rounds; i++)
    sum += total(cells, 40 + i);
  return sum != 140 || count_ones(rounds) != 15 || once(cells) != 14;
}
