// Loops that a wider target helps little, or harms, or that are hard to find.
// Each array has room for 8 * n elements, and an index is less than n.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline)) static

// Conditional stores.

void store_if_often(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      out[i] = a[i] * b[i];
}

void store_if_seldom(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      out[i] = a[i] + b[i];
}

void store_if_always(double *out, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      out[i] = a[i] - b[i];
}

void store_if_in_runs(int32_t *out, const int32_t *a, const int32_t *b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      out[i] = a[i] ^ b[i];
}

void store_either(float *restrict out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      out[i] = a[i] * b[i];
    else
      out[n + i] = b[i];
}

void store_two_ways(double *restrict out, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) {
      out[i] = a[i] * b[i];
      out[n + i] = b[i];
    } else {
      out[i] = a[i] + b[n + i];
    }
}

void store_byte_if(uint8_t *out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 8)
      out[i] = b[i];
}

void clamp(int16_t *out, const int32_t *a, const int32_t *b, int n) {
  for (int i = 0; i < n; i++) {
    int32_t level = (a[i] >> 15) + (b[i] >> 15);
    out[i] = level > 32767 ? 32767 : level < -32768 ? -32768 : level;
  }
}

// Strides.

void every_second(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[2 * i] + b[2 * i + 1];
}

void every_fifth(double *out, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i += 5)
    out[i] = a[i] * 3 + b[i];
}

void backwards(int32_t *out, const int32_t *a, const int32_t *b, int n) {
  for (int i = n - 1; i >= 0; i--)
    out[i] = (a[n - 1 - i] >> 1) + (b[i] >> 1);
}

void column(float *out, const float *a, const int32_t *b, int n) {
  for (long i = 0, step = 3 + b[0] % 4; i < n; i++)
    out[i] = a[i * step] * 0.5f + 1;
}

void complex_product(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i += 2) {
    float real = a[i] * b[i] - a[i + 1] * b[i + 1], other = a[i] * b[i + 1] + a[i + 1] * b[i];
    out[i] = real, out[i + 1] = other;
  }
}

void rgb_to_grey(uint8_t *out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2] + b[i]) >> 8;
}

void interleave(int16_t *out, const int16_t *a, const int16_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[2 * i] = a[i], out[2 * i + 1] = b[i];
}

void transpose(float *out, const float *a, const float *b, int n) {
  for (int row = 0, side = n / 50; row < side; row++)
    for (int at = 0; at < side; at++)
      out[row * side + at] = a[at * side + row] + b[at];
}

// Index tables.

void gather(float *restrict out, const float *a, const int32_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] + 2 * a[b[i]];
}

void gather_and_mix(uint32_t *restrict out, const uint32_t *a, const int32_t *b, int n) {
  for (int i = 0; i < n; i++) {
    uint32_t bits = a[b[i]] * 2654435761u;
    out[i] = (bits ^ bits >> 15) * 2246822519u + a[i];
  }
}

void scatter(double *restrict out, const double *a, const int32_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[b[i]] = a[i] * a[i] + 1;
}

void byte_table(uint8_t *restrict out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = b[a[i]];
}

void histogram(uint32_t *out, const uint8_t *a, const uint8_t *b, int n) {
  for (int i = 0; i < n; i++)
    out[a[i]] += b[i];
}

// Short inner loops, whose length is known only at run time.

void rows_of_three(float *out, const float *a, const int32_t *b, int n) {
  for (int row = 0, width = 3 + (b[0] < 0); row < n / 3; row++)
    for (int i = 0; i < width; i++)
      out[row * width + i] = a[row * width + i] * a[i];
}

void rows_of_twelve(uint32_t *out, const uint32_t *a, const int32_t *b, int n) {
  for (int row = 0, width = 12 + (b[0] < 0); row < n / 12; row++)
    for (int i = 0; i < width; i++)
      out[row * width + i] = a[row * width + i] + a[i];
}

void ragged_rows(float *out, const float *a, const int32_t *b, int n) {
  for (int row = 0; row < n / 16; row++)
    for (int i = 0, width = b[row] % 32; i < width; i++)
      out[row * 32 + i] = a[row * 32 + i] * 2 + a[row];
}

KEPT void add_scaled(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] + 0.5f * b[i];
}

void short_calls(float *out, const float *a, const float *b, int n) {
  for (int at = 0, width = n / 250; at < n; at += width)
    add_scaled(out + at, a + at, b + at, width);
}

void filter_taps(int32_t *out, const int16_t *a, const int16_t *b, int n) {
  for (int i = 0, taps = n / 100; i < n / 8; i++) {
    uint32_t sum = 0;
    for (int tap = 0; tap < taps; tap++)
      sum += a[i + tap] * b[tap];
    out[i] = sum;
  }
}

void small_matrices(float *restrict out, const float *a, const float *b, int n) {
  for (int at = 0; at < n; at += 16)
    for (int row = 0; row < 4; row++)
      for (int i = 0; i < 4; i++) {
        float sum = 0;
        for (int k = 0; k < 4; k++)
          sum += a[at + 4 * row + k] * b[at + 4 * k + i];
        out[at + 4 * row + i] = sum;
      }
}

void triangle(double *out, const double *a, const double *b, int n) {
  for (int row = 0, side = n / 32; row < side; row++)
    for (int i = 0; i <= row; i++)
      out[row * side + i] = a[row] * b[i] + b[row] * a[i];
}

// Possible aliasing, and dependences.

KEPT void add_words(uint32_t *to, const uint32_t *from, const uint32_t *more, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] + more[i];
}

void overlapping(uint32_t *out, const uint32_t *a, const uint32_t *b, int n) {
  out[0] = a[0];
  add_words(out + n / 125, out, b, n);
}

KEPT void combine(double *y, double *t, const double *const *k, int n) {
  const double *a = k[0], *b = k[1], *c = k[2], *d = k[3];
  for (int i = 0; i < n; i++)
    t[i] = a[i] + 0.5 * b[i] + 0.25 * c[i];
  for (int i = 0; i < n; i++)
    y[i] = t[i] + 0.1 * a[i] + 0.2 * b[i] + 0.3 * c[i] + 0.4 * d[i];
}

void many_pointers(double *out, const double *a, const double *b, int n) {
  combine(out, out + n / 4, (const double *[]){a, b, a + n / 4, b + n / 4}, n / 4);
}

struct Signal {
  float *samples, gain;
  int count;
};

KEPT void amplify(struct Signal *signal, const float *from) {
  for (int i = 0; i < signal->count; i++)
    signal->samples[i] = from[i] * signal->gain;
}

void through_struct(float *out, const float *a, const float *b, int n) {
  amplify(&(struct Signal){out, b[0], n}, a);
}

void recurrence(float *out, const float *a, const float *b, int n) {
  for (int i = 1; i < n; i++)
    out[i] = out[i - 1] * 0.5f + a[i] * b[i];
}

void search(int32_t *out, const int32_t *a, const int32_t *b, int n) {
  for (int i = 0, found = 0; i < n; i++) {
    while (i < n && a[i] <= 0)
      i++;
    out[found++] = b[i];
  }
}

// Scalar work that newer instructions shorten.

void bit_fields(uint64_t *out, const uint64_t *a, const uint8_t *b, int n) {
  uint64_t at = 0;
  for (int i = 0; i < n; i++) {
    unsigned width = b[i] & 15;
    out[i] = a[at / 64] >> at % 64 & ((1ull << width) - 1);
    at += width;
  }
}

void wide_products(uint64_t *out, const uint64_t *a, const uint64_t *b, int n) {
  uint64_t carry = 0;
  for (int i = 0; i < n; i++) {
    unsigned __int128 product = (unsigned __int128)a[i] * b[0] + b[i] + carry;
    out[i] = product, carry = product >> 64;
  }
}

// A hot loop among other things.

void peak_then_scale(float *out, const float *a, const float *b, int n) {
  float peak = 1;
  for (int i = 0; i < n / 16; i++)
    peak = fmaxf(peak, a[i]);
  for (int i = 0; i < n; i++)
    out[i] = floorf(b[i] / peak * 100);
}

void amid_set_up(uint32_t *out, const uint32_t *a, const uint32_t *b, int n) {
  static uint32_t rounds;
  char label[64];
  if (!rounds) {
    const char *wanted = getenv("AWKWARD_ROUNDS");
    rounds = wanted ? strtoul(wanted, NULL, 10) : 1;
    snprintf(label, sizeof label, "%u rounds of %d", rounds, n);
    if (rounds > 100 || strlen(label) > 40)
      fprintf(stderr, "too much: %s\n", label), exit(1);
  }
  for (uint32_t round = 0; round < rounds; round++)
    for (int i = 0; i < n; i++)
      out[i] = a[i] * b[i] + round;
  if (out[0] == 1 && out[1] == 2 && out[2] == 3)
    fprintf(stderr, "unlikely, after %u rounds\n", rounds);
}

void amid_cases(uint32_t *out, const uint32_t *a, const uint32_t *b, int n) {
  for (int step = 0; step < 24; step++) {
    uint32_t *to = out + step * (n / 8), code = a[step];
    switch (step % 6) {
    case 0:
      to[0] = code / (b[step] | 1);
      break;
    case 1:
      memmove(to, b, code % 16);
      break;
    case 2:
      for (int i = 0; i < n / 8; i++)
        to[i] = (a[i] > b[i] ? a[i] : b[i]) * code;
      break;
    case 3:
      to[0] = memchr(b, code, 64) != NULL;
      break;
    case 4:
      for (to[0] = 0; code > 9; code /= 10)
        to[0]++;
      break;
    default:
      to[0] = code ^ b[step];
    }
  }
}

// Square roots, which must set errno for a negative operand.

void root_float(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = sqrtf(a[i]) + b[i];
}

void root_double(double *out, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = sqrt(a[i]) * b[i];
}

void length(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = sqrtf(a[i] * a[i] + b[i] * b[i] - 1e-9f);
}

void normalize(double *out, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] / sqrt(b[i] + 200);
}

void root_if(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = b[i] + (a[i] > 0 ? sqrtf(a[i] * b[i] * b[i]) : 0);
}

void root_to_int(int32_t *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (int32_t)(sqrtf(a[i]) * b[i]);
}
