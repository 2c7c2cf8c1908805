// What the floating-point cases share. A case returns `bad` from main.
#pragma once
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int bad;

#define MUST(condition)                                                                            \
  do {                                                                                             \
    if (!(condition))                                                                              \
      bad = printf("line %d: %s\n", __LINE__, #condition) != 0;                                    \
  } while (0)

// Compares bits, so that the sign of a zero counts.
#define SAME(got, want)                                                                            \
  do {                                                                                             \
    double got_ = (got), want_ = (want);                                                           \
    if (memcmp(&got_, &want_, sizeof got_))                                                        \
      bad = printf("line %d: got %a, want %a\n", __LINE__, got_, want_) != 0;                      \
  } while (0)
