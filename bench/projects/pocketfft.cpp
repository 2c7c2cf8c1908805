// pocketfft: transform the rows and columns of an image, and back.
#include <pocketfft_hdronly.h>

#include "../workloads/workload.h"

int main() {
  const size_t side = 240;
  std::vector<std::complex<float>> image(side * side), work;
  for (auto &cell : image) cell = {float(rnd() % 256), float(rnd() % 256)};
  const pocketfft::stride_t steps{side * sizeof image[0], sizeof image[0]};
  for (int round = 0; round < 900; round++) {
    work = image;
    for (bool forward : {true, false})
      pocketfft::c2c<float>({side, side}, steps, steps, {0, 1}, forward, work.data(), work.data(), 1.0f / side);
  }
  for (size_t i = 0; i < image.size(); i++)
    if (std::abs(work[i] - image[i]) > 0.01f) return 1;
  mix(work.data(), work.size() * sizeof work[0]);
  printf("%016llx\n", (unsigned long long)sum);
}
