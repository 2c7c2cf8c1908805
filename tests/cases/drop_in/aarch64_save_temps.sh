#!/bin/sh
# On AArch64, -save-temps builds a file that gets clones.
set -e
cat >kernel.c <<'E'
__attribute__((noinline)) void squares(unsigned *cells, const unsigned char *bytes, int count) {
  for (int i = 0; i < count; i++)
    cells[i] = bytes[i] * bytes[i] + __builtin_popcount(cells[i]);
}
unsigned cells[99];
unsigned char bytes[99];
int main(int argc, char **argv) {
  bytes[98] = 3;
  squares(cells, bytes, 98 + argc);
  return cells[98] != 9;
}
E
tailor-cc --target=aarch64-linux-gnu -static -O2 -save-temps kernel.c -o program
qemu-aarch64 -cpu cortex-a53 ./program
qemu-aarch64 -cpu max ./program
