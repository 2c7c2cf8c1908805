// Each architecture reads its own spellings, skips the others', and rejects what nobody has.
// RUN: tailor-cc --target=aarch64-linux-gnu -S %s -o - -fclone-targets=armv9-a,sve2-bitperm,neoverse-n1,rv64gcv \
// RUN:   | grep '^f\.' | sort | FileCheck %s --check-prefix=ARM
// ARM: f.armv9_a:
// ARM-NEXT: f.default:
// ARM-NEXT: f.neoverse_n1:
// ARM-NEXT: f.sve2_bitperm:
// RUN: tailor-cc --target=riscv64-linux-gnu -S %s -o - -fclone-targets=b,rva23u64,sifive-p670,armv9-a \
// RUN:   | grep '^f\.' | sort | FileCheck %s --check-prefix=RISCV
// RISCV: f.b:
// RISCV-NEXT: f.default:
// RISCV-NEXT: f.rva23u64:
// RISCV-NEXT: f.sifive_p670:
// RUN: not tailor-cc --target=riscv64-linux-gnu -S %s -fclone-targets=rv64gc_zqq 2>&1 | grep "unknown clone target 'rv64gc_zqq'"
// RUN: not tailor-cc --target=aarch64-linux-gnu -S %s -fclone-targets=dotprd 2>&1 | grep "did you mean 'dotprod'"
// A baseline that has a level needs no clone for it.
// RUN: tailor-cc --target=aarch64-linux-gnu -march=armv9-a -S %s -o - | not grep '^f\.'
__attribute__((clone)) int f(int x) { return x; }
