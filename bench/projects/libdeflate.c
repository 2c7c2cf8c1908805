// libdeflate, which chooses its own code at run time: compress text and restore it.
#include <libdeflate.h>

#include "../workloads/workload.h"

enum { SIZE = 1 << 22 };
int main(void) {
  unsigned char *plain = malloc(SIZE), *packed = malloc(SIZE), *restored = malloc(SIZE);
  text(plain, SIZE);
  struct libdeflate_compressor *packer = libdeflate_alloc_compressor(6);
  struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
  size_t size = 0;
  for (int round = 0; round < 8; round++) {
    size = libdeflate_gzip_compress(packer, plain, SIZE, packed, SIZE);
    for (int again = 0; again < 8; again++)
      if (libdeflate_gzip_decompress(unpacker, packed, size, restored, SIZE, NULL)) return 1;
  }
  mix(packed, size);
  printf("%016llx\n", (unsigned long long)sum);
  return memcmp(plain, restored, SIZE) != 0;
}
