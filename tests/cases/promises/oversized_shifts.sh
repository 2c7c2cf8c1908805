#!/bin/sh
# Undefined in C, but common: a shift by the width or more uses the count's low bits at every level.
set -e
echo 'unsigned bit(int i) { return 1u << i; }' >bit.c
cat >main.c <<'E'
unsigned bit(int);
#define KERNEL(name, T, value) \
  __attribute__((noinline)) void name(T *restrict a, int n) { for (int i = 0; i < n; i++) a[i] = a[i] * a[i] + (value); }
KERNEL(each, unsigned, 1u << i)
KERNEL(all, unsigned, (unsigned)i << n)
KERNEL(wide, unsigned long, -1ul >> i)
KERNEL(inlined, unsigned, bit(i))
volatile int count = 200;
unsigned a[3][200];
unsigned long b[200];
int main(void) {
  each(a[0], count), all(a[1], count), inlined(a[2], count), wide(b, count);
  for (volatile unsigned i = 0; i < 200; i++)
    if (a[0][i] != 1u << i % 32 || a[1][i] != i << 8 || a[2][i] != a[0][i] || b[i] != -1ul >> i % 64) return 1;
}
E
for lto in '' '-flto=thin -fuse-ld=lld'; do
  tailor-cc -O2 -fclone=all $lto main.c bit.c -o program
  for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./program; done
  tailor-cc --target=aarch64-linux-gnu -static -O2 -fclone=all $lto main.c bit.c -o program
  for cpu in cortex-a53 max; do qemu-aarch64 -cpu $cpu ./program; done
done
