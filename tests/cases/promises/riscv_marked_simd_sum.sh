#!/bin/sh
# On RISC-V, a marked function's `omp simd` sum gives the same bits with and without V.
set -e
cat >main.c <<'E'
int printf(const char *, ...);
__attribute__((clone, noinline)) float total(const float *cells, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += cells[i];
  return sum;
}
float cells[1000];
int main(int argc, char **argv) {
  for (int i = 0; i < 1000; i++)
    cells[i] = 1.0f / (i + 3);
  printf("%a\n", total(cells, 999 + argc));
}
E
tailor-cc --target=riscv64-linux-gnu -static -O2 -w -fopenmp-simd main.c -o program
qemu-riscv64 -cpu rv64,v=false ./program >scalar
qemu-riscv64 -cpu rv64,v=true,vlen=128 ./program >vector
diff scalar vector
