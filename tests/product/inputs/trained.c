#include <stdio.h>

#define OPAQUE __attribute__((noinline))

OPAQUE void hot(unsigned *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] = cells[i] * 3 + 1;
}

OPAQUE void tepid(unsigned *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] = cells[i] * 5 + 1;
}

__attribute__((clone)) void marked(unsigned *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] ^= cells[i] * 7;
}

unsigned cells[4000];
volatile int count = 4000;

int main(void) {
  tepid(cells, count);
  for (int round = 0; round < 3000; round++) {
    hot(cells, count);
    marked(cells, count);
  }
  printf("%u\n", cells[7]);
}
