#!/bin/sh
# Objects carry only the routines that they call. Every linker keeps one copy, also of a sealed library's.
set -e
for name in first second; do
  cat >$name.c <<C
#include <math.h>
void $name(double *restrict out, const double *x, int n) { for (int i = 0; i < n; i++) out[i] = sin(x[i]); }
C
done
cat >main.c <<'C'
void first(double *, const double *, int), second(double *, const double *, int);
int main(void) {
  double x[41], out[2][41];
  for (int i = 0; i < 41; i++) x[i] = 0x1.452e4fef53634p-2;
  first(out[0], x, 41), second(out[1], x, 41);
  for (int i = 0; i < 82; i++)
    if (out[i % 2][i / 2] != 0x1.3fbe33871e067p-2) return 1;
}
C
compile() { tailor-cc -O2 -fPIC -fcorrect-libm "$@" -c first.c second.c main.c; }
run() { for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./a.out; done; }
compile
nm first.o >symbols
! grep -E 'U (sin|roundeven)|libm_(sinf|cos|exp)' symbols || exit 1
for linker in bfd gold lld mold; do
  gcc -fuse-ld=$linker -Wl,--gc-sections main.o first.o second.o -lm
  run
  test "$(nm a.out | grep -c ' __tailor_fused_libm_sin_1_')" = 1
  size -A a.out | grep '^fused_libm_sin_1_' | awk '{print $2}' >linked
  size -A first.o | grep '^fused_libm_sin_1_' | awk '{print $2}' | diff linked -
done
tailor inspect --check a.out
qemu-x86_64 -cpu qemu64 ./a.out

# The sine and the cosine have equal tables, and the linker discards this file's sine.
echo '#include <math.h>
int main(void) { volatile double x = 0; return sin(x + 1) != 0x1.aed548f090ceep-1 || cos(x + 1) != 0x1.14a280fb5068cp-1; }' >both.c
tailor-cc -O2 -fPIC -fcorrect-libm -Xclang -fmerge-functions -c both.c
for linker in bfd mold; do gcc -fuse-ld=$linker first.o both.o -lm; run; done

ld -r second.o -o sealed.o
objcopy --keep-global-symbol=second sealed.o
for order in 'first.o sealed.o' 'sealed.o first.o'; do gcc main.o $order -lm; run; done
gcc -shared first.o -lm -o libfirst.so
! nm -D libfirst.so | grep -v ' [Uw] ' | grep libm || exit 1
gcc main.o second.o ./libfirst.so -lm; run

musl=/usr/lib/x86_64-linux-musl
ld -static $musl/crt1.o main.o first.o second.o $musl/libc.a; run

for flags in -flto -flto=thin -O0 -fsanitize=address -fsanitize=memory -fclone=all '-g -fprofile-generate'; do
  compile $flags
  tailor-cc -fuse-ld=lld $flags main.o first.o second.o -lm; run
done
for arch in aarch64 riscv64; do
  tailor-cc --target=$arch-linux-gnu -O2 -fcorrect-libm -S first.c second.c
  tailor-cc --target=$arch-linux-gnu -static main.c first.s second.s -lm; qemu-$arch ./a.out
done

echo '#include <math.h>
int main(void) { volatile double x = 1e308; return atan2(100, x) != 0x1.6789e3750f791p-1017; }' >tiny.c
tailor-cc -O2 -fcorrect-libm -ffast-math tiny.c -lm; run
tailor-cc --target=aarch64-linux-gnu -static -O2 -fcorrect-libm -ffast-math tiny.c -lm; qemu-aarch64 ./a.out

tailor-cc -fcorrect-libm -fsanitize=dataflow -c first.c 2>said && exit 1
grep -q 'cannot be combined with -fsanitize=dataflow' said
tailor-cc -m32 -O2 -fcorrect-libm -c first.c 2>said && exit 1
grep -q "first.c:2:.*cannot round 'sin' correctly for i386" said
