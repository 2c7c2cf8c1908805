// Elsewhere the options are clang's own, and several strings and the pragma work too.
// RUN: tailor-cc --target=aarch64-linux-gnu -O1 -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefix=ARM
// RUN: tailor-cc --target=riscv64-linux-gnu -O1 -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefix=RISCV
// RUN: tailor-cc --target=x86_64-apple-macosx -O1 -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefix=APPLE --implicit-check-not=tailor.
#ifdef __APPLE__
// APPLE: ret i32 1
__attribute__((option("fma"))) int fuses(void) { return __builtin_have_fma(); }
#elif defined __aarch64__
// ARM: attributes #0 = {{.*}}+crc,{{.*}}+lse
// ARM: "target-features"={{.*}}+sve
__attribute__((target("+crc", "+lse"))) unsigned sum(unsigned x) { return __builtin_arm_crc32w(x, x); }
#pragma GCC target("+sve")
#include <arm_sve.h>
#if __ARM_FEATURE_SVE == 1
long lanes(int x) {
  svint32_t all = svdup_s32(x);
  return svaddv(svptrue_b32(), all);
}
#endif
#else
// RISCV: attributes #0 = {{.*}}+zba,{{.*}}+zbb,{{.*}}"tune-cpu"="sifive-u74"
// RISCV: "target-features"={{.*}}+zbc
__attribute__((target("arch=+zbb", "tune=sifive-u74", "arch=+zba"))) int ones(long x) { return __builtin_popcountl(x); }
#pragma GCC target("arch=+zbc")
#ifdef __riscv_zbc
long product(long x) { return __builtin_riscv_clmul_64(x, x); }
#endif
#endif
