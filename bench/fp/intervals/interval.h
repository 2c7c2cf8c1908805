// One interval type in three spellings, so that the same kernels can be timed side by side.
//   default     FENV_ROUND, as tailor's users write it
//   -DEXPERT    what an expert writes for GCC or clang with -frounding-math: one upward mode around
//   each kernel -DNEAREST   the same work with no rounding control: wrong, and the limit for speed
#pragma once
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  double lo, hi;
} interval;

#if defined EXPERT
#define BEGIN fesetround(FE_UPWARD);
#define END                                                                                        \
  __asm__ volatile("" : : "r"(out) : "memory");                                                    \
  fesetround(FE_TONEAREST);
static inline double add_down(double a, double b) { return -(-a - b); }
static inline double mul_down(double a, double b) { return -(-a * b); }
static inline double div_down(double a, double b) { return -(-a / b); }
static inline double sqrt_down(double a) {
  double root = sqrt(a);
  uint64_t bits;
  memcpy(&bits, &root, sizeof bits);
  bits -= root * root > a;
  memcpy(&root, &bits, sizeof bits);
  return root;
}
#else
#define BEGIN
#define END
#ifndef NEAREST
#pragma STDC FENV_ROUND FE_DOWNWARD
#endif
static inline double add_down(double a, double b) { return a + b; }
static inline double mul_down(double a, double b) { return a * b; }
static inline double div_down(double a, double b) { return a / b; }
static inline double sqrt_down(double a) { return sqrt(a); }
#ifndef NEAREST
#pragma STDC FENV_ROUND FE_UPWARD
#endif
#endif
static inline double add_up(double a, double b) { return a + b; }
static inline double mul_up(double a, double b) { return a * b; }
static inline double div_up(double a, double b) { return a / b; }
static inline double sqrt_up(double a) { return sqrt(a); }
#if !defined EXPERT && !defined NEAREST
#pragma STDC FENV_ROUND FE_DYNAMIC
#endif

static inline double least(double a, double b) { return a < b ? a : b; }
static inline double most(double a, double b) { return a > b ? a : b; }

static inline interval point(double x) { return (interval){x, x}; }
static inline interval add(interval a, interval b) {
  return (interval){add_down(a.lo, b.lo), add_up(a.hi, b.hi)};
}
static inline interval sub(interval a, interval b) { return add(a, (interval){-b.hi, -b.lo}); }
static inline interval mul(interval a, interval b) {
  return (interval){least(least(mul_down(a.lo, b.lo), mul_down(a.lo, b.hi)),
                          least(mul_down(a.hi, b.lo), mul_down(a.hi, b.hi))),
                    most(most(mul_up(a.lo, b.lo), mul_up(a.lo, b.hi)),
                         most(mul_up(a.hi, b.lo), mul_up(a.hi, b.hi)))};
}

// These three are for positive bounds.
static inline interval times(interval a, interval b) {
  return (interval){mul_down(a.lo, b.lo), mul_up(a.hi, b.hi)};
}
static inline interval over(interval a, interval b) {
  return (interval){div_down(a.lo, b.hi), div_up(a.hi, b.lo)};
}
static inline interval root(interval a) { return (interval){sqrt_down(a.lo), sqrt_up(a.hi)}; }

// A kernel reads `bytes` bytes of positive doubles from p and q, and writes at most as many. K,
// from the command line, gives each build its own names.
#define KERNEL(name)                                                                               \
  void K(name)(void *restrict out, const void *restrict p, const void *restrict q, int bytes)
#define INTERVALS                                                                                  \
  interval *o = out;                                                                               \
  const interval *a = p, *b = q;                                                                   \
  int n = bytes / sizeof *o;
