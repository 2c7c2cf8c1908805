// Signaling NaNs that a cloned loop only copies come out as they went in, and raise nothing.
// FLAGS: -O2 -ftrapping-math -lm
// LEVELS: all
// ASM-MUST: keep_last\.loop1\.x86_64_v\d:
#include <fenv.h>
#include <string.h>

int keys[256];
double values[256], last[4];

__attribute__((noinline)) void keep_last(int n) {
  double a = 0, b = 0, c = 0, d = 0;
  for (int i = 0; i < n; i++) {
    int bits = __builtin_popcount(keys[i]) + __builtin_popcount(keys[i] * 3);
    double value = values[i];
    a = bits == 3 ? value : a, b = bits == 4 ? value : b, c = bits == 6 ? value : c, d = bits == 7 ? value : d;
  }
  last[0] = a, last[1] = b, last[2] = c, last[3] = d;
}

int main(int count, char **arguments) {
  const double signaling = __builtin_nans("");
  for (int i = 0; i < 256; i++)
    keys[i] = i, memcpy(&values[i], &signaling, sizeof signaling);
  keep_last(256 * count);
  for (int row = 0; row < 4; row++)
    if (memcmp(&last[row], &signaling, sizeof signaling))
      return 1;
  return fetestexcept(FE_INVALID);
}
