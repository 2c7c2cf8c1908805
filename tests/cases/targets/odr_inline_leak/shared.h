// An inline function shared with a file built under #pragma GCC target must not bring AVX code to baseline callers.
// noinline stands for a body too large to inline.
__attribute__((noinline)) inline double midpoint(double a, double b) { return (a + b) / 2; }
double fast_path(const double *four);
