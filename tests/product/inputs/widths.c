#include <math.h>
#include <stdio.h>

#ifndef MARK
#define MARK __attribute__((noinline))
#endif

MARK float simd_sum(const float *cells, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += cells[i];
  return sum;
}

MARK double hinted_dot(const float *cells, int count) {
  double sum = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < count; i++)
    sum += cells[i] * 0.1;
  return sum;
}

MARK void hinted_ramp(float *cells, int count) {
  float x = 0;
#pragma clang loop vectorize_width(16)
  for (int i = 0; i < count; i++, x += 0.1f)
    cells[i] = x;
}

// Either zero is a right answer, but it must be the same one.
MARK float largest(const float *cells, int count) {
  float top = -1;
  for (int i = 0; i < count; i++)
    top = fmaxf(top, cells[i]);
  return top;
}

MARK void narrow(_Float16 *out, const float *cells, int count) {
  for (int i = 0; i < count; i++)
    out[i] = out[i] * (_Float16)cells[i] + (_Float16)0.3;
}

static float cells[1000], zeros[1000];
static _Float16 halves[1000];

int main(void) {
  for (volatile int count = 1; count < 1000; count += 37) {
    hinted_ramp(cells, count);
    narrow(halves, cells, count / 9);
    for (int i = 0; i < count; i++)
      zeros[i] = (i + count) * 5 % 11 ? -2 : (i * i + count) % 7 < 3 ? -0.f : 0.f;
    printf("%a %a %a %a %a\n", cells[count - 1], simd_sum(cells, count), hinted_dot(cells, count),
           largest(zeros, count), (double)halves[count / 20]);
  }
}
