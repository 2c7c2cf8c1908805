#!/bin/sh
# On AArch64, a multiply-add that the link inlines into a clone's sum is fused in every version.
set -e
echo 'float step(float a, float b, float sum) { return a * b + sum; }' >step.c
cat >main.c <<'E'
int printf(const char *, ...);
float step(float, float, float), cells[1000];
__attribute__((noinline)) float dot(const float *a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum = step(a[i], a[i], sum);
  return sum;
}
int main(void) {
  for (volatile int i = 0; i < 1000; i++) cells[i] = 1 + i * 0.37f;
  for (volatile int n = 1; n < 1000; n += 7) printf("%a\n", dot(cells, n));
}
E
tailor-cc --target=aarch64-linux-gnu -static -O2 -fclone=all -flto=thin -fuse-ld=lld main.c step.c -o program
qemu-aarch64 -cpu cortex-a53 ./program >low
for bytes in 16 32; do qemu-aarch64 -cpu max,sve-default-vector-length=$bytes ./program | cmp low -; done
