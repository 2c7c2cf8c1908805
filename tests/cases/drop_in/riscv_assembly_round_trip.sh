#!/bin/sh
# On RISC-V, what -S writes for a file with clones assembles again (as -save-temps needs).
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
tailor-cc --target=riscv64-linux-gnu -O2 -S kernel.c
tailor-cc --target=riscv64-linux-gnu -static kernel.s -o program
qemu-riscv64 -cpu rv64,v=true ./program
