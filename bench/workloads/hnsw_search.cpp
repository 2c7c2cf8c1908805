// hnswlib: build a graph of byte vectors and search it; the distance is called through a pointer.
// FLAGS: -DNDEBUG -pthread
// REPARSE
#include <hnswlib/hnswlib.h>

#include "workload.h"

int main() {
  enum { D = 256, N = 700, REPS = 600 };
  std::vector<unsigned char> v(N * D);
  for (auto &x : v) x = rnd();
  hnswlib::L2SpaceI space(D);
  hnswlib::HierarchicalNSW<int> graph(&space, N, 16, 60, 7);
  for (int i = 0; i < N; i++) graph.addPoint(&v[i * D], i);
  graph.setEf(40);
  for (int r = 0; r < REPS; r++) {
    unsigned char q[D];
    for (auto &x : q) x = rnd();
    int farthest = graph.searchKnn(q, 5).top().first;
    mix(&farthest, sizeof farthest);
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
