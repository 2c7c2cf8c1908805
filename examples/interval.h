// A small interval type. Each operation returns an interval that holds every exact result.
#pragma once

#include <math.h>
#include <tailor/rounding.h>

typedef struct {
  double lo, hi;
} interval;

static inline interval point(double x) { return (interval){x, x}; }

static inline interval interval_add(interval a, interval b) {
  return (interval){tailor_add_down(a.lo, b.lo), tailor_add_up(a.hi, b.hi)};
}

static inline interval interval_sub(interval a, interval b) {
  return interval_add(a, (interval){-b.hi, -b.lo});
}

// For finite bounds.
static inline interval interval_mul(interval a, interval b) {
  return (interval){fmin(fmin(tailor_mul_down(a.lo, b.lo), tailor_mul_down(a.lo, b.hi)),
                         fmin(tailor_mul_down(a.hi, b.lo), tailor_mul_down(a.hi, b.hi))),
                    fmax(fmax(tailor_mul_up(a.lo, b.lo), tailor_mul_up(a.lo, b.hi)),
                         fmax(tailor_mul_up(a.hi, b.lo), tailor_mul_up(a.hi, b.hi)))};
}

static inline interval interval_div(interval a, interval b) {
  if (b.lo <= 0 && b.hi >= 0)
    return (interval){-INFINITY, INFINITY};
  return (interval){fmin(fmin(tailor_div_down(a.lo, b.lo), tailor_div_down(a.lo, b.hi)),
                         fmin(tailor_div_down(a.hi, b.lo), tailor_div_down(a.hi, b.hi))),
                    fmax(fmax(tailor_div_up(a.lo, b.lo), tailor_div_up(a.lo, b.hi)),
                         fmax(tailor_div_up(a.hi, b.lo), tailor_div_up(a.hi, b.hi)))};
}

// For bounds that are not negative.
static inline interval interval_sqrt(interval a) {
  return (interval){tailor_sqrt_down(a.lo), tailor_sqrt_up(a.hi)};
}
