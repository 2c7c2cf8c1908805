// A declared reduction rounds where it is written: in a class template, and in its initializer too.
// FLAGS: -O0 -fopenmp-simd
// FLAGS: -O2 -fopenmp-simd
#pragma STDC FENV_ROUND FE_UPWARD
template <class T> struct Bound {
#pragma omp declare reduction(up : T : omp_out += omp_in) initializer(omp_priv = 0)
  static T sum(const T *terms) {
    T s = 1;
#pragma omp simd reduction(up : s)
    for (int i = 0; i < 2; i++)
      s += terms[i];
    return s;
  }
};
#pragma omp declare reduction(third : double : omp_out = omp_in) initializer(omp_priv = omp_orig / 3)

volatile double one = 1;

int main() {
  double terms[] = {0x1p-70, 0x1p-70}, third = one;
#pragma omp simd reduction(third : third)
  for (int i = 0; i < 2; i++) {}
  return Bound<double>::sum(terms) <= 1 ? 1 : third != 0x1.5555555555556p-2 ? 2 : 0;
}
