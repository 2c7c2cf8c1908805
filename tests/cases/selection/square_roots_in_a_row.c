// One loop over sqrt ends in the block in which the next begins, and each sets errno.
// FLAGS: -O2 -fno-strict-aliasing -lm
// LEVELS: all
// ASM-MUST: vsqrtps
#include <errno.h>
#include <math.h>

__attribute__((noinline)) void roots(float *a, float *b, float *c, long n) {
  long i = 0, j = 0, k = 0;
  do
    a[i] = sqrtf(a[i]);
  while (++i != n);
  do
    b[j] = sqrtf(b[j]);
  while (++j != n);
  do
    c[k] = sqrtf(c[k]);
  while (++k != n);
}

int main(void) {
  for (int n = 2; n < 100; n += 19)
    for (int negative = 0; negative < 4; negative++) {
      float rows[4][100] = {{4}, {9}, {16}};
      rows[negative][n - 1] = -1;
      errno = 0;
      roots(rows[0], rows[1], rows[2], n);
      if (errno != (negative < 3 ? EDOM : 0) || rows[0][0] + rows[1][0] + rows[2][0] != 9)
        return 1;
    }
}
