// An inline function shared with a file built under #pragma GCC target must not bring AVX code to baseline callers.
#include "shared.h"
double in[4] = {1, 2, 3, 4};
int main() {
  double got = __builtin_cpu_supports("avx2") ? fast_path(in) : midpoint(2 * in[0], 2 * in[3]);
  return got != 5;
}
