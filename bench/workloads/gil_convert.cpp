// Boost.GIL: convert an RGB image to grey, to BGRA and to planes (three-byte pixels need byte shuffles).
// FLAGS: -DNDEBUG
#include <boost/gil/algorithm.hpp>
#include <boost/gil/color_convert.hpp>
#include <boost/gil/image.hpp>
#include <boost/gil/image_view_factory.hpp>
#include <boost/gil/planar_pixel_iterator.hpp>
#include <boost/gil/planar_pixel_reference.hpp>
#include <boost/gil/typedefs.hpp>

#include "workload.h"

namespace gil = boost::gil;
int main() {
  enum { REPS = 600, W = 256, H = 128 };
  gil::rgb8_image_t rgb(W, H);
  gil::gray8_image_t grey(W, H);
  gil::bgra8_image_t bgra(W, H);
  gil::rgb8_planar_image_t planes(W, H);
  for (auto &p : gil::view(rgb)) {
    uint32_t v = rnd();
    p = gil::rgb8_pixel_t(v, v >> 8, v >> 16);
  }
  for (int r = 0; r < REPS; r++) {
    gil::copy_and_convert_pixels(gil::const_view(rgb), gil::view(grey));
    gil::copy_and_convert_pixels(gil::const_view(rgb), gil::view(bgra));
    gil::copy_pixels(gil::const_view(rgb), gil::view(planes));
    int x = rnd() % W, y = rnd() % H;
    mix(&gil::view(grey)(x, y), 1), mix(&gil::view(bgra)(x, y), 4), mix(&gil::view(planes)(x, y)[1], 1);
    gil::view(rgb)(x, y)[0] ^= r;
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
