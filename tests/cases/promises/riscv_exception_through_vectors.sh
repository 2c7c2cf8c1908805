#!/bin/sh
# On RISC-V, an exception passes through a clone that keeps a vector on its stack.
set -e
cat >a.cpp <<'E'
typedef double Pair __attribute__((vector_size(16)));
__attribute__((noinline, weak)) void stop() { throw 7; }
__attribute__((noinline, target_clones("arch=+v", "default"))) void square(Pair *cell) {
  Pair kept = *cell * *cell;
  stop();
  *cell += kept;
}
Pair cell;
int main() {
  try { square(&cell); } catch (int thrown) { return thrown != 7; }
  return 1;
}
E
tailor-c++ --target=riscv64-linux-gnu -O2 -static a.cpp -o a
qemu-riscv64 -cpu rv64,v=true ./a
