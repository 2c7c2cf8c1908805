// nanoflann: nearest neighbours among 16-dimensional points.
// FLAGS: -DNDEBUG
#include <nanoflann.hpp>

#include "../workload.h"

enum { POINTS = 8000, QUERIES = 3500, DIMENSIONS = 16 };

struct Cloud {
  std::vector<float> cells;
  size_t kdtree_get_point_count() const { return POINTS; }
  float kdtree_get_pt(size_t point, size_t axis) const { return cells[point * DIMENSIONS + axis]; }
  template <class Box> bool kdtree_get_bbox(Box &) const { return false; }
};

int main() {
  Cloud cloud{std::vector<float>((POINTS + QUERIES) * DIMENSIONS)};
  for (float &cell : cloud.cells)
    cell = rnd() % 1000 * 0.001f;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Adaptor<float, Cloud>, Cloud, DIMENSIONS> tree(
      DIMENSIONS, cloud);
  for (int q = POINTS; q < POINTS + QUERIES; q++) {
    uint32_t nearest[4];
    float distances[4];
    tree.knnSearch(&cloud.cells[q * DIMENSIONS], 4, nearest, distances);
    mix(distances, sizeof distances);
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
