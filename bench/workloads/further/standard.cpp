// The C++ standard library: counting, transforming, searching for extremes, and valarray.
// FLAGS: -DNDEBUG
#include <algorithm>
#include <numeric>
#include <valarray>
#include <vector>

#include "../workload.h"

int main() {
  enum { REPS = 36000, N = 4096 };
  std::vector<int> a(N), b(N);
  std::vector<unsigned char> letters(N);
  std::valarray<float> x(N), y(1.f, N);
  text(letters.data(), N);
  for (int i = 0; i < N; i++)
    a[i] = rnd() % 1000, x[i] = rnd() % 1000 * 0.001f;
  for (int r = 0; r < REPS; r++) {
    std::transform(a.begin(), a.end(), b.begin(),
                   [=](int cell) { return std::clamp(cell * r % 1024, 9, 900); });
    std::replace(b.begin(), b.end(), r % 1024, 0);
    sum += std::inner_product(a.begin(), a.end(), b.begin(), 0u) +
           std::count(letters.begin(), letters.end(), 'a' + r % 26);
    y = y * 0.5f + x * x;
  }
  mix(&y[0], N * sizeof(float));
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
