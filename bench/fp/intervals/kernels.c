// Interval arithmetic as people write it: a struct of two bounds, sums, recurrences, and ordinary
// arithmetic in between. All but -DNEAREST must give the same bits.
#include "interval.h"

KERNEL(sum) {
  INTERVALS BEGIN interval s = point(0);
  for (int i = 0; i < n; i++)
    s = add(s, a[i]);
  *o = s;
  END
}

KERNEL(dot) {
  INTERVALS BEGIN interval s = point(0);
  for (int i = 0; i < n; i++)
    s = add(s, mul(a[i], b[i]));
  *o = s;
  END
}

KERNEL(matmul) {
  INTERVALS BEGIN int side = n / 64;
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      interval s = point(0);
      for (int k = 0; k < side; k++)
        s = add(s, mul(a[i * side + k], b[k * side + j]));
      o[i * side + j] = s;
    }
  END
}

KERNEL(horner) {
  INTERVALS BEGIN for (int i = 0; i < n / 4; i++) {
    interval y = b[0];
    for (int k = 1; k < 6; k++)
      y = add(mul(y, a[i]), b[k]);
    o[i] = y;
  }
  END
}

KERNEL(newton) {
  INTERVALS BEGIN for (int i = 0; i < n / 4; i++) {
    interval x = b[i];
    for (int step = 0; step < 3; step++)
      x = times(point(0.5), add(x, over(a[i], x)));
    o[i] = x;
  }
  END
}

KERNEL(norm) {
  INTERVALS BEGIN for (int i = 0; i < n; i++) o[i] =
      root(add(times(a[i], a[i]), times(b[i], b[i])));
  END
}

// The grid point is ordinary arithmetic, and exact.
KERNEL(quadrature) {
  INTERVALS BEGIN interval s = point(0);
  for (int i = 0; i < n; i++) {
    interval x = {i / 1024.0, (i + 1) / 1024.0};
    s = add(s, over(point(1 / 1024.0), add(point(1), times(x, x))));
  }
  *o = s;
  END
}

// Midpoint and radius, in lo and hi: the midpoint rounds to nearest and the radius upward.
KERNEL(midrad) {
  INTERVALS
  for (int i = 0; i < n; i++) {
    o[i].lo = a[i].lo * b[i].lo;
#ifdef EXPERT
  }
  BEGIN
  for (int i = 0; i < n; i++) {
#endif
    double spread =
        add_up(mul_up(add_up(fabs(a[i].lo), a[i].hi), b[i].hi), mul_up(a[i].hi, fabs(b[i].lo)));
    o[i].hi = add_up(spread, mul_up(fabs(o[i].lo), 0x1.1p-53));
  }
  END
}

// A grid whose points are rounded to nearest, and a polynomial's enclosure at each.
KERNEL(grid) {
  INTERVALS
#ifdef EXPERT
  for (int i = 0; i < n; i++)
    o[i].lo = 0.1 + i * 0.001;
  BEGIN
#endif
  for (int i = 0; i < n; i++) {
#ifdef EXPERT
    interval x = point(o[i].lo);
#else
    interval x = point(0.1 + i * 0.001);
#endif
    o[i] = add(times(add(times(a[i], x), b[i]), x), a[i]);
  }
  END
}

// A sum to nearest, and an upward bound on its error: one recurrence feeds another.
KERNEL(running_error) {
  INTERVALS
  double sum = 0, error = 0;
#ifdef EXPERT
  double partial[n];
  for (int i = 0; i < n; i++)
    partial[i] = sum += a[i].lo * b[i].lo;
  o->lo = sum;
  __asm__ volatile("" : : "r"(partial) : "memory");
  BEGIN
  for (int i = 0; i < n; i++)
    error = add_up(error, fabs(partial[i]));
#else
  for (int i = 0; i < n; i++) {
    sum += a[i].lo * b[i].lo;
    error = add_up(error, fabs(sum));
  }
  o->lo = sum;
#endif
  o->hi = mul_up(error, 0x1.1p-52);
  END
}

// The sign of a determinant, where it is certain.
KERNEL(orientation) {
  INTERVALS BEGIN for (int i = 0; i < n - 2; i++) {
    interval d = sub(mul(sub(a[i + 1], a[i]), sub(b[i + 2], b[i])),
                     mul(sub(a[i + 2], a[i]), sub(b[i + 1], b[i])));
    o[i] = d.lo > 0 ? point(1) : d.hi < 0 ? point(-1) : d;
  }
  END
}

// A product that branches on the signs, as interval libraries do.
static inline interval by_cases(interval a, interval b) {
  if (a.lo >= 0)
    return b.lo >= 0 ? times(a, b)
                     : (interval){mul_down(a.hi, b.lo), mul_up(b.hi >= 0 ? a.hi : a.lo, b.hi)};
  return mul(a, b);
}

KERNEL(cases) {
  INTERVALS BEGIN for (int i = 0; i < n; i++) o[i] =
      by_cases(sub(a[i], point(1.02)), sub(b[i], point(1.02)));
  END
}

// Each step needs the one before.
KERNEL(recurrence) {
  INTERVALS BEGIN interval x = point(1);
  for (int i = 0; i < n; i++)
    o[i] = x = over(add(x, a[i]), add(b[i], point(1)));
  END
}

// A loop like `midrad`'s in a function of its own, whose arrays may overlap for all that the
// compiler knows.
__attribute__((noinline)) void K(scale)(interval *o, const interval *a, double factor, int n) {
  for (int i = 0; i < n; i++) {
    o[i].lo = a[i].lo * factor;
#ifdef EXPERT
  }
  void *out = o;
  BEGIN
  for (int i = 0; i < n; i++) {
#endif
    o[i].hi = add_up(mul_up(a[i].hi, fabs(factor)), mul_up(fabs(o[i].lo), 0x1.1p-53));
  }
  END
}

KERNEL(unrestricted) { INTERVALS K(scale)(o, a, b->lo, n); }
