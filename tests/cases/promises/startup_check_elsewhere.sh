#!/bin/sh
# What only the command line implies is tested at run time. What a target or a clone implies is folded.
set -e
cat >check.c <<'E'
int puts(const char *), cells[999];
int main(int count, char **arguments) {
  if (!__builtin_cpu_supports(FEATURE)) return puts("this CPU is too old") < 0;
  for (int i = 0; i < count * 900; i++) cells[i] = cells[i] * count + i;
  return cells[7];
}
E
check() { # qemu's name for the architecture, a CPU that lacks the feature, the feature, the flag.
  tailor-cc --target=$1-linux-gnu -static -O2 -DFEATURE="\"$3\"" $4 check.c -o check
  qemu-$1 -cpu $2 ./check
  qemu-$1 -cpu max ./check && status=0 || status=$?
  [ $status = 7 ]
}
check x86_64 Nehalem x86-64-v3 -march=x86-64-v3
check x86_64 Nehalem bmi2 '-march=haswell -fclone=all'
check aarch64 cortex-a53 sve -march=armv8-a+sve
check riscv64 sifive-u54 zbb -march=rv64gc_zba_zbb
check riscv64 sifive-u54 v -march=rv64gcv

cat >several.c <<'E'
#define HAS __builtin_cpu_supports
int main(void) { return HAS("avx") && HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2") && HAS("popcnt"); }
E
for flags in '-Os -march=znver3' '-O2 -march=znver3 -flto -fuse-ld=lld'; do
  tailor-cc $flags several.c -o several
  qemu-x86_64 -cpu Nehalem ./several
done

cat >folded.c <<'E'
void lacking(void);
#define ASK if (!__builtin_cpu_supports("avx2")) lacking()
__attribute__((target("avx2"))) void same(void) { ASK; }
__attribute__((target("arch=skylake"))) void by_cpu(void) { ASK; }
__attribute__((target("avx512f"))) void wider(void) { ASK; }
E
tailor-cc -O2 -mavx2 -S folded.c
[ "$(grep -c lacking folded.s)" = 0 ]
