#include "shared.h"
int cells[64] = {1, 2, 3};
volatile int rounds = 10;
int main() {
  int sum = 0;
  for (int i = 0; i < rounds; i++)
    sum += total(cells, 40 + i);
  return sum != 140 || once(cells) != 14;
}
