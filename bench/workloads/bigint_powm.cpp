// Boost.Multiprecision: products and shifts of 512-bit integers (scalar carries; MULX and SHLX are the only gain).
// FLAGS: -DNDEBUG
#include <boost/multiprecision/cpp_int.hpp>

#include "workload.h"

int main() {
  using boost::multiprecision::uint512_t;
  enum { REPS = 1000000 };
  uint512_t x = 1, k = 1;
  for (int i = 0; i < 16; i++) x = x << 31 | rnd(), k = k << 31 | rnd();
  for (int r = 0; r < REPS; r++) {
    x = x * k + r;
    x ^= x >> (rnd() % 200 + 1);
    if (r % 64 == 0) {
      uint64_t low = static_cast<uint64_t>(x & ~uint64_t(0));
      mix(&low, 8);
    }
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
