// A loop's clone knows what its function knew: that arrays are distinct, and that a count is a multiple of 64.
// FLAGS: -O2
// ASM-MUST: vmulps.*ymm
// ASM-MUST-NOT: mulss
__attribute__((noinline)) void square(float *restrict out, const float *restrict in, unsigned long rows) {
  for (unsigned long i = 0; i < rows * 64; i++)
    out[i] = in[i] * in[i];
}

int main(int count, char **arguments) {
  static float out[128], in[128] = {[127] = 3};
  square(out, in, 2 * count);
  return out[127] != 9;
}
