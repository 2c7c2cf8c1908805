// Boost.uBLAS: vector expressions, a rank-one update, and an LU factorization.
// FLAGS: -DNDEBUG -w
#include <boost/numeric/ublas/lu.hpp>

#include "../workload.h"

int main() {
  namespace ublas = boost::numeric::ublas;
  enum { REPS = 400, N = 128 };
  ublas::matrix<float> a(N, N), lu;
  ublas::vector<float> x(N), y(N);
  for (float &cell : a.data())
    cell = rnd() % 2000 * 0.001f - 1;
  for (int r = 0; r < REPS; r++) {
    for (int i = 0; i < N; i++)
      x[i] = rnd() % 2000 * 0.001f - 1, y[i] = rnd() % 1000 * 0.001f;
    for (int i = 0; i < 40; i++)
      noalias(a) += 0.01f * outer_prod(x, y), noalias(y) = element_prod(x, y) - 0.5f * y;
    ublas::permutation_matrix<size_t> pivots(N);
    lu_factorize(lu = a, pivots);
    mix(&lu(N - 1, 0), N * sizeof(float));
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
