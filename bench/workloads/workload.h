// Seeded input, and the checksum that every workload prints.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t seed = 1, sum = 0;
static inline uint32_t rnd(void) {
  seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
  return (uint32_t)(seed >> 33);
}
static inline void mix(const void *p, size_t n) {
  for (size_t i = 0; i < n; i++)
    sum = (sum ^ ((const unsigned char *)p)[i]) * 1099511628211ULL + 1;
}
/* Text-like bytes: words from a 4096-word vocabulary, skewed towards the first. */
static inline void text(unsigned char *p, size_t n) {
  static char word[4096][12];
  for (int w = 0; w < 4096; w++)
    for (int i = 0, len = 2 + rnd() % 9; i < len; i++) word[w][i] = 'a' + rnd() % 26;
  for (size_t i = 0; i < n;) {
    uint32_t span = 1 + rnd() % 4096;
    for (const char *w = word[rnd() % span]; *w && i < n;) p[i++] = *w++;
    if (i < n) p[i++] = rnd() % 12 ? ' ' : '\n';
  }
}
/* Gradients, tiles and a little noise. */
static inline unsigned char *image(int w, int h, int ch) {
  unsigned char *p = (unsigned char *)malloc((size_t)w * h * ch), *q = p;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      for (int c = 0; c < ch; c++)
        *q++ = (x * (c + 1) / 4 + y / 3 + ((x / 37 + y / 29) & 1) * 60 + rnd() % 12) & 255;
  return p;
}
