// The manual's order, written out, and data for which orders differ.
#pragma once

#include <stdio.h>
#include <string.h>

enum { MOST = 600 };

static int wrong;

#define DEFINE_ORDER(T)                                                                            \
  static T a_##T[MOST + 8], b_##T[MOST + 8];                                                       \
  __attribute__((noinline)) static T in_lanes_##T(T first, const T *terms, int n) {                \
    enum { LANES = 128 / sizeof(T) };                                                              \
    volatile T sum = first, lanes[LANES];                                                          \
    int whole = n / LANES * LANES, GROUP = LANES / 4; \
    for (int i = 0; i < whole; i++) lanes[i % LANES] = i < LANES ? terms[i] : lanes[i % LANES] + terms[i]; \
    for (int half = LANES / 2; whole && half; half /= 2) { \
      for (int i = 0; i < half; i++) lanes[i] = lanes[i] + lanes[i + half]; \
      for (; half == GROUP && whole < n / GROUP * GROUP; whole++) \
        lanes[whole % GROUP] = lanes[whole % GROUP] + terms[whole]; \
    } \
    if (whole) sum = sum + lanes[0];                                                               \
    for (int i = whole; i < n; i++) sum = sum + terms[i];                                          \
    return sum;                                                                                    \
  }                                                                                                \
  __attribute__((noinline)) static T in_turn_##T(T first, const T *terms, int n) {                 \
    volatile T sum = first;                                                                        \
    for (int i = 0; i < n; i++) sum = sum + terms[i];                                              \
    return sum;                                                                                    \
  }
DEFINE_ORDER(float)
DEFINE_ORDER(double)

static void fill(void) {
  unsigned long long seed = 1;
  for (int i = 0; i < 2 * (MOST + 8); i++) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    double number = (double)(long long)seed / (1ull << (50 + seed % 13));
    (i % 2 ? a_float : b_float)[i / 2] = (i % 2 ? a_double : b_double)[i / 2] = number;
  }
}

// For each count n in a range, `found` must be the sum of `first` and each `term`.
#define CHECK_RANGE(order, T, least, most, first, term, found)                                     \
  for (int n = least; n <= most; n++) {                                                            \
    T *a = a_##T + n % 5, *b = b_##T + n % 3, terms[MOST];                                         \
    for (int i = 0; i < n; i++) {                                                                  \
      volatile T rounded = term;                                                                   \
      terms[i] = rounded;                                                                          \
    }                                                                                              \
    T results[2] = {order##_##T(first, terms, n), found};                                          \
    if (memcmp(results, results + 1, sizeof(T)) && ++wrong) {                                      \
      printf(#found " of %d " #T "s is %a, not %a\n", n, results[1], results[0]);                  \
      break;                                                                                       \
    }                                                                                              \
  }
#define CHECK(order, T, ...) CHECK_RANGE(order, T, 0, MOST, __VA_ARGS__)
