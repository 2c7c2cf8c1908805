// A store that also clears the next element is seen by the next iteration, though LLVM finds no dependence.
// FLAGS: -O1
// FLAGS: -O2
// FLAGS: -O3 -fclone=all -flto=thin -fuse-ld=lld
// LEVELS: all
#include <string.h>
#include <tailor/rounding.h>

__attribute__((noinline)) void whole(long n, int *x, int *y) {
  for (long i = 0; i < n; i++) {
    int first = x[i]++, second = y[i];
    memset(x + i, 0, 2 * sizeof *x);
    y[i] = first + second;
  }
}

__attribute__((noinline)) void directed(long n, float *x, float *y) {
  for (long i = 0; i < n; i++) {
    float first = x[i] = x[i] / 3, second = y[i];
    memset(x + i, 0, 2 * sizeof *x);
    y[i] = tailor_add_up(first, second);
  }
}

int main(int count, char **arguments) {
  static int x[201], y[201];
  static float a[201], b[201];
  for (int i = 0; i < 201; i++)
    x[i] = a[i] = 6;
  whole(200 * count, x, y), directed(200 * count, a, b);
  for (int i = 0; i < 200; i++)
    if (y[i] != (i ? 0 : 6) || b[i] != (i ? 0 : 2))
      return 1;
}
