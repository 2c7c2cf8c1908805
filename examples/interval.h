// A small interval type. Each operation returns an interval that holds every exact result.
#pragma once

#include <math.h>

#ifndef __TAILOR__
#error "other compilers ignore FENV_ROUND, and these enclosures would be wrong"
#endif

typedef struct {
  double lo, hi;
} interval;

// The pragma covers the operators and math calls written under it, and nothing that they call.
#pragma STDC FENV_ROUND FE_DOWNWARD
static inline double add_down(double a, double b) { return a + b; }
static inline double mul_down(double a, double b) { return a * b; }
static inline double div_down(double a, double b) { return a / b; }
static inline double sqrt_down(double a) { return sqrt(a); }

#pragma STDC FENV_ROUND FE_UPWARD
static inline double add_up(double a, double b) { return a + b; }
static inline double mul_up(double a, double b) { return a * b; }
static inline double div_up(double a, double b) { return a / b; }
static inline double sqrt_up(double a) { return sqrt(a); }

#pragma STDC FENV_ROUND FE_DYNAMIC

static inline interval point(double x) { return (interval){x, x}; }

static inline interval interval_add(interval a, interval b) {
  return (interval){add_down(a.lo, b.lo), add_up(a.hi, b.hi)};
}

static inline interval interval_sub(interval a, interval b) {
  return interval_add(a, (interval){-b.hi, -b.lo});
}

// For finite bounds.
static inline interval interval_mul(interval a, interval b) {
  return (interval){fmin(fmin(mul_down(a.lo, b.lo), mul_down(a.lo, b.hi)),
                         fmin(mul_down(a.hi, b.lo), mul_down(a.hi, b.hi))),
                    fmax(fmax(mul_up(a.lo, b.lo), mul_up(a.lo, b.hi)),
                         fmax(mul_up(a.hi, b.lo), mul_up(a.hi, b.hi)))};
}

static inline interval interval_div(interval a, interval b) {
  if (b.lo <= 0 && b.hi >= 0)
    return (interval){-INFINITY, INFINITY};
  return (interval){fmin(fmin(div_down(a.lo, b.lo), div_down(a.lo, b.hi)),
                         fmin(div_down(a.hi, b.lo), div_down(a.hi, b.hi))),
                    fmax(fmax(div_up(a.lo, b.lo), div_up(a.lo, b.hi)),
                         fmax(div_up(a.hi, b.lo), div_up(a.hi, b.hi)))};
}

// For bounds that are not negative.
static inline interval interval_sqrt(interval a) {
  return (interval){sqrt_down(a.lo), sqrt_up(a.hi)};
}
