// Loops as people write them. MARKED is empty, except for the peers that need it.
#include "../marked.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

MARKED void int_multiply_add(uint32_t *out, const uint32_t *a, const uint32_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] * b[i] + a[i];
}

MARKED void int_max(int32_t *out, const int32_t *a, const int32_t *b, int n) {
  int32_t top = INT32_MIN;
  for (int i = 0; i < n; i++)
    top = (a[i] ^ b[i]) > top ? a[i] ^ b[i] : top;
  *out = top;
}

MARKED void int_divide_by_constant(uint32_t *out, const uint32_t *a, const uint32_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] / 1000 + b[i] % 7;
}

MARKED void short_dot(int32_t *out, const int16_t *a, const int16_t *b, int n) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  *out = sum;
}

MARKED void float_axpy(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = 1.5f * a[i] + b[i];
}

MARKED void float_polynomial(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (((0.03f * a[i] + 0.2f) * a[i] - 0.5f) * a[i] + 1.1f) * a[i] + b[i];
}

MARKED void double_stencil(double *out, const double *a, const double *b, int n) {
  for (int i = 0; i < n - 2; i++)
    out[i] = 0.25 * (a[i] + a[i + 2]) + 0.5 * a[i + 1] - b[i];
}

MARKED void byte_distance(uint32_t *out, const uint8_t *a, const uint8_t *b, int n) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += abs(a[i] - b[i]);
  *out = sum;
}

MARKED void byte_blend(uint8_t *out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (a[i] * 77 + b[i] * 179) >> 8;
}

MARKED void byte_to_upper(uint8_t *out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (a[i] >= 'a' && a[i] <= 'z' ? a[i] - 32 : a[i]) ^ b[i];
}

MARKED void popcount(uint64_t *out, const uint64_t *a, const uint64_t *b, int n) {
  uint64_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += __builtin_popcountll(a[i] & b[i]);
  *out = sum;
}

MARKED void leading_zeros(uint32_t *out, const uint32_t *a, const uint32_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = __builtin_clz((a[i] & b[i]) | 1);
}

MARKED void float_floor(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = floorf(a[i] * b[i]);
}

MARKED void double_to_int64(int64_t *out, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (int64_t)(a[i] * b[i]);
}

MARKED void variable_shift(uint32_t *out, const uint32_t *a, const uint32_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] >> (b[i] & 31);
}

MARKED void multiply_64(uint64_t *out, const uint64_t *a, const uint64_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (a[i] ^ a[i] >> 29) * b[i];
}
