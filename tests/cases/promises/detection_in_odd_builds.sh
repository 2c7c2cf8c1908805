#!/bin/sh
# Detection works on the misaligned stack of a `_start` in C, in Intel syntax, under the dataflow
# sanitizer, and in a resolver whichever linker orders the relocations.
set -e
echo '__attribute__((target_clones("sse4.2", "default"))) int has(void) { return __builtin_cpu_supports("sse4.2"); }' >has.c
cat >start.c <<'E'
int has(void);
void _start(void) { __asm__ volatile("syscall" : : "a"(231L), "D"(!has())); }
E
for level in -O0 -O2; do
  tailor-cc $level -nostdlib -static start.c has.c -o program
  qemu-x86_64 -cpu Nehalem ./program
done

cat >main.c <<'E'
int has(void);
#ifdef RESOLVES
static int yes(void) { return 1; }
static int no(void) { return 0; }
static void *pick(void) { return has() ? yes : no; }
int chosen(void) __attribute__((ifunc("pick")));
int (*volatile through)(void) = chosen;
int main(void) { return has() + through(); }
#else
int main(void) { return 2 * has(); }
#endif
E
tailor cpu --levels | grep -q x86-64-v2 || exit 77
for flags in '-masm=intel -fno-integrated-as' -fsanitize=dataflow \
  '-DRESOLVES -fuse-ld=mold' '-DRESOLVES -fuse-ld=gold' '-DRESOLVES -fuse-ld=lld'; do
  tailor-cc -O2 $flags main.c has.c -o program
  TAILOR_CPU=x86-64 ./program
  ./program && status=0 || status=$?
  [ $status = 2 ]
done

# A kernel's objects must not touch the vector registers.
echo 'int has(void) { return __builtin_cpu_supports("popcnt"); }' >kernel.c
for flag in -mno-sse -mgeneral-regs-only -mno-implicit-float; do
  tailor-cc -O2 -ffreestanding $flag -S kernel.c
  [ "$(grep -c xmm kernel.s)" = 0 ]
done
