// Boost.DynamicBitset: set operations and counts.
// FLAGS: -DNDEBUG
#include <boost/dynamic_bitset.hpp>

#include "../workload.h"

int main() {
  enum { REPS = 4000, SETS = 32, BITS = 1 << 16 };
  std::vector<boost::dynamic_bitset<>> sets(SETS, boost::dynamic_bitset<>(BITS));
  for (auto &set : sets)
    for (int i = 0; i < BITS / 3; i++)
      set.set(rnd() % BITS);
  boost::dynamic_bitset<> both(BITS);
  for (int r = 0; r < REPS; r++)
    for (auto &set : sets) {
      both = set;
      both &= sets[r % SETS];
      both ^= sets[(r + 7) % SETS];
      sum = sum * 31 + both.count();
    }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
