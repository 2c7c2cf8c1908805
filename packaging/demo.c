// Plain C, with nothing in it that names a CPU: quantizes a signal and counts the bits that change.

#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { SAMPLES = 4096, ROUNDS = 10000 };

static float signal[SAMPLES];
static uint32_t codes[SAMPLES];

uint32_t quantize(uint32_t *restrict code, const float *restrict sample, int count, float gain) {
  uint32_t changed = 0;
  for (int i = 0; i < count; i++) {
    uint32_t next = (int32_t)floorf(sample[i] * gain);
    changed += __builtin_popcount(next ^ code[i]);
    code[i] = next;
  }
  return changed;
}

int main(void) {
  for (int i = 0; i < SAMPLES; i++)
    signal[i] = (float)(i * 7919 % 1000) / 7;
  uint64_t total = 0;
  for (int round = 1; round <= ROUNDS; round++)
    total += quantize(codes, signal, SAMPLES, (float)round);
  printf("%llu bits changed\n", (unsigned long long)total);
}
