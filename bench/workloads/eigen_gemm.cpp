// Eigen: 256x256 float matrix products (packet width chosen by #ifdef).
// FLAGS: -I/usr/include/eigen3 -DNDEBUG
// REPARSE
#include <Eigen/Core>

#include "workload.h"

int main() {
  enum { REPS = 320, N = 256 };
  Eigen::MatrixXf a(N, N), b(N, N), c = Eigen::MatrixXf::Zero(N, N);
  for (int i = 0; i < N * N; i++) { a(i) = rnd() % 2001 * 0.001f - 1; b(i) = rnd() % 2001 * 0.001f - 1; }
  for (int r = 0; r < REPS; r++) { a(r % N, r % 7) += 0.5f; c.noalias() += a * b; }
  mix(c.data(), N * N * sizeof(float));
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
