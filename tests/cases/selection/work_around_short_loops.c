// What gains beside a scalar inner loop is not drowned by it: such a loop is most often short.
// FLAGS: -O2 -fno-math-errno -lm
// LEVELS: all
// ASM-MUST: vroundss
__attribute__((noinline)) void filter(float *out, const float *in, const float *taps, int count, int n) {
  for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int tap = 0; tap < count; tap++)
      sum += in[x + tap] * taps[tap];
    out[x] = __builtin_floorf(sum);
  }
}

int main(void) {
  static float in[103], out[100], taps[] = {0.25f, 0.5f, 0.5f};
  volatile int count = 3;
  for (int x = 0; x < 103; x++)
    in[x] = x;
  filter(out, in, taps, count, 100);
  for (int x = 0; x < 100; x++)
    if (out[x] != (5 * x + 6) / 4)
      return 1;
}
