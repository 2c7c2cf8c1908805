// CImg: point-wise arithmetic, rounding, thresholds and a blur on a float image.
// FLAGS: -DNDEBUG -w -Dcimg_display=0 -fno-math-errno
#include <CImg.h>

#include "../workload.h"

int main() {
  enum { REPS = 40, W = 256, H = 256 };
  const cimg_library::CImg<float> in =
      cimg_library::CImg<unsigned char>(image(W, H, 3), W, H, 1, 3);
  for (int r = 0; r < REPS; r++) {
    auto out = (in * (1 + r * 0.01f) + 3.f).sqrt().mul(in).cut(10, 3000).normalize(0, 255).round();
    out += in.get_threshold(128.f) - in.get_quantize(16);
    if (r % 8 == 0)
      out.blur(1.5f);
    mix(out.data(), W * sizeof(float));
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
