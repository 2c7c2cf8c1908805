// Boost.Random: Mersenne twister uniform and normal variates.
// FLAGS: -DNDEBUG
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_real_distribution.hpp>

#include "workload.h"

int main() {
  enum { REPS = 8000, N = 4096 };
  static double out[N];
  boost::random::mt19937 gen(rnd());
  boost::random::normal_distribution<double> normal;
  boost::random::uniform_real_distribution<double> uniform;
  for (int r = 0; r < REPS; r++) {
    for (double &x : out) x += uniform(gen);
    for (double &x : out) x += normal(gen);
  }
  mix(out, sizeof out);
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
