// Guarded intrinsics reach only the clones that have them, on AArch64 and RISC-V too.
// RUN: tailor-cc --target=aarch64-linux-gnu -ffreestanding -O2 -Werror -S %s -o - | FileCheck %s --check-prefix=ARM
// RUN: tailor-cc --target=riscv64-linux-gnu -O2 -Werror -S %s -o - | FileCheck %s --check-prefix=RISCV
#ifdef __aarch64__
#include <arm_neon.h>
// ARM-LABEL: {{^}}sum.default:
// ARM-NOT: sdot
// ARM-LABEL: {{^}}sum.dotprod:
// ARM: sdot
__attribute__((target_clones("dotprod", "default"))) int sum(int8x16_t bytes) {
  if (__builtin_cpu_supports("dotprod")) return vaddvq_s32(vdotq_s32(vdupq_n_s32(0), bytes, vdupq_n_s8(1)));
  return vaddlvq_s8(bytes);
}
#else
// RISCV-LABEL: {{^}}product.default:
// RISCV-NOT: clmul
// RISCV-LABEL: {{^}}product.zbc:
// RISCV: clmul
__attribute__((target_clones("arch=+zbc", "default"))) long product(long x) {
  return __builtin_cpu_supports("zbc") ? __builtin_riscv_clmul_64(x, 3) : x ^ x << 1;
}
#endif
