// Calls a released object from code that has clones of its own.
#include <stdio.h>

void scale(int *restrict out, const int *in, int n);
void plain_scale(int *restrict out, const int *in, int n);
int has_avx2(void);

__attribute__((clone)) int sees_avx2(void) { return !!__builtin_cpu_supports("avx2"); }

int main(void) {
  for (int n = 0; n < 300; n++) {
    int in[300], out[300] = {0}, expected[300] = {0};
    for (int i = 0; i < 300; i++)
      in[i] = i * n - 1000;
    scale(out, in, n);
    plain_scale(expected, in, n);
    if (__builtin_memcmp(out, expected, sizeof out))
      return 1;
  }
  printf("%d %d\n", has_avx2(), sees_avx2());
}
