#!/bin/sh
# Under ThinLTO, an `omp simd` sum that the link inlines into another file's clone gives the same bits at every level.
set -e
cat >sum.c <<'E'
float total(const float *cells, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += cells[i];
  return sum;
}
E
cat >main.c <<'E'
int printf(const char *, ...);
float total(const float *, int);
__attribute__((noinline)) float energy(float *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] = cells[i] * cells[i] + 0.1f;
  return total(cells, count);
}
float cells[1000];
int main(int argc, char **argv) {
  for (int round = 0; round < 4; round++) {
    for (int i = 0; i < 1000; i++)
      cells[i] = i * 0.37f + round;
    printf("%a\n", energy(cells, 999 + argc));
  }
}
E
tailor-cc -O2 -fopenmp-simd -flto=thin -fuse-ld=lld sum.c main.c -o program
qemu-x86_64 -cpu qemu64 ./program >old
qemu-x86_64 -cpu Haswell ./program >new 2>/dev/null
diff old new
