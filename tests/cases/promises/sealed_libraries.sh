#!/bin/sh
# Libraries that are sealed with `ld -r` and objcopy link into one program, with any linker, and dispatch.
set -e
cat >kernel.c <<'E'
__attribute__((target_clones("sse4.2", "default"))) int NAME(void) { return __builtin_cpu_supports("sse4.2"); }
E
echo 'int first(void), second(void), third(void); int main(void) { return first() + second() + third(); }' >main.c
clang -c main.c
for hosting in -fhosted -ffreestanding; do
  for name in first second third; do tailor-cc -O2 -fPIC $hosting -DNAME=$name -c kernel.c -o $name.in.o; done
  for tools in 'ld objcopy' 'ld.lld llvm-objcopy' 'ld.gold objcopy' 'mold objcopy'; do
    set -- $tools
    $1 -r first.in.o -o first.o
    $2 --localize-hidden first.o
    $1 -r second.in.o -o second.o
    $2 --keep-global-symbol=second second.o
    for linker in bfd gold lld mold; do
      clang -fuse-ld=$linker -Wl,--gc-sections main.o first.o second.o third.in.o -o program
      qemu-x86_64 -cpu Nehalem ./program && status=0 || status=$?
      [ $status = 3 ]
    done
  done
done

# The detection is there once, even without --gc-sections.
for name in first second third; do tailor-cc -O2 -DNAME=$name -c kernel.c -o $name.o; done
clang main.o first.o second.o third.o -o program
[ "$(llvm-objdump -d program | grep -c xgetbv)" = 1 ]

# So does a template, whose clones are in its group.
echo 'template <class T> __attribute__((noinline)) void square(T *d, int n) { while (n--) d[n] *= d[n]; }
int a[300] = {3}; volatile int n = 300;
int main() { square(a, n); return a[0] != 9; }' >template.cpp
tailor-c++ -O2 -c template.cpp
for linker in ld ld.lld ld.gold mold; do
  $linker -r template.o -o whole.o
  objcopy --strip-unneeded whole.o
  clang whole.o -o program
  ./program
  tailor inspect program | grep -q x86-64-v3
done
