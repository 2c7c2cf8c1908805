#!/bin/sh
# What -S writes for a file with clones assembles again, and -save-temps works, on every architecture.
set -e
cat >kernel.c <<'E'
__attribute__((noinline, clone)) unsigned squares(unsigned *cells, const unsigned char *bytes, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++) cells[i] = bytes[i] * bytes[i] + __builtin_popcount(cells[i]);
  for (int i = 0; i < count; i++) sum += bytes[i] * bytes[i];
  return __atomic_add_fetch(cells, sum, __ATOMIC_SEQ_CST);
}
unsigned cells[99];
unsigned char bytes[99];
int main(int count, char **arguments) {
  bytes[98] = 3;
  return squares(cells, bytes, 98 + count) != 9 || cells[98] != 9;
}
E
round_trip() { # qemu's name for the architecture, and the flags.
  qemu=qemu-$1 && shift
  tailor-cc "$@" -O2 -S kernel.c 2>said
  [ ! -s said ]
  clang -w "$@" -static kernel.s -o program
  $qemu -cpu max ./program
  tailor inspect program | grep -q '^squares: cloned'
  tailor-cc "$@" -O2 -static -save-temps kernel.c -o program
  $qemu -cpu max ./program
}
round_trip x86_64 --target=x86_64-linux-gnu
round_trip i386 --target=i686-linux-gnu
round_trip aarch64 --target=aarch64-linux-gnu
round_trip aarch64 --target=aarch64-linux-gnu -fno-integrated-as
round_trip riscv64 --target=riscv64-linux-gnu
round_trip riscv64 --target=riscv64-linux-gnu -march=rv64gcv
round_trip riscv64 --target=riscv64-linux-gnu -march=rv64gc_zba_zbb_zbs
