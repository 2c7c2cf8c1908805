#!/bin/sh
# A loop that canonicalizes compiles for scalable vectors, and quiets a signaling NaN in every lane.
set -e
cat >a.c <<'C'
union { float number[100]; unsigned bits[100]; } in, out;
__attribute__((noinline)) void quiet(float *restrict to, const float *from, int n) {
  for (int i = 0; i < n; i++) to[i] = __builtin_canonicalizef(from[i]);
}
int main(void) {
  volatile int n = 100;
  for (int i = 0; i < n; i++) in.bits[i] = i % 2 ? 0x7f800001 : 0x80000000 + i;
  quiet(out.number, in.number, n);
  for (int i = 0; i < n; i++)
    if (i % 2 ? (out.bits[i] & 0x7fc00000) != 0x7fc00000 : out.bits[i] != in.bits[i]) return 1;
}
C
for arch in aarch64 riscv64; do
  for mode in auto all; do
    tailor-cc --target=$arch-linux-gnu -static -O2 -fclone=$mode a.c
    qemu-$arch -cpu max ./a.out
  done
done
