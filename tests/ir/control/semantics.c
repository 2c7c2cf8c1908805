// Each option changes the operations of its own function, and of no other.
// RUN: tailor-cc -O1 -Werror -march=haswell -S -emit-llvm %s -o - | FileCheck %s
// RUN: tailor-cc -O1 -march=haswell -S %s -o - | FileCheck %s --check-prefix=CODE
// RUN: tailor-cc -fsanitize=undefined -S -emit-llvm %s -o - | FileCheck %s --check-prefix=SANITIZED
#define WITH(...) __attribute__((optimize(__VA_ARGS__)))
double sqrt(double);

// CHECK-LABEL: @plain(
// CHECK: call double @llvm.fmuladd
double plain(double a, double b) { return a * b + a; }
// CHECK-LABEL: @fast(
// CHECK: fdiv fast
WITH("Ofast") double fast(double a, double b) { return a / b; }
// CHECK-LABEL: @bounded(
// CHECK: fdiv nnan ninf double
WITH("finite-math-only") double bounded(double a, double b) { return a / b; }
// CHECK-LABEL: @unsafe(
// CHECK: fdiv reassoc nsz arcp afn double
WITH("unsafe-math-optimizations") double unsafe(double a, double b) { return a / b; }
// CHECK-LABEL: @parts(
// CHECK: fdiv reassoc nsz double
WITH("associative-math,no-signed-zeros,no-trapping-math") double parts(double a, double b) { return a / b; }
// CODE-LABEL: without_errno:
// CODE-NOT: ucomisd
// CODE: vsqrtsd
// CODE-NEXT: retq
WITH("no-math-errno") double without_errno(double a) { return sqrt(a); }
// CHECK-LABEL: @unfused(
// CHECK: fmul double
// CHECK: fadd double
WITH("fp-contract=off") double unfused(double a, double b) { return a * b + a; }
// CHECK-LABEL: @unfused_by_target(
// CHECK: fmul double
__attribute__((option("no-fused-madd"))) double unfused_by_target(double a, double b) { return a * b + a; }
// CHECK-LABEL: @fused(
// CHECK: fmul contract double
WITH("fp-contract=fast") double fused(double a, double b) { double p = a * b; return p + a; }
// SANITIZED-LABEL: @wraps(
// SANITIZED-NOT: __ubsan
// SANITIZED: ret
// CHECK-LABEL: @wraps(
// CHECK: mul i32
WITH("wrapv") int wraps(int a, int b) { return a * b; }
// CHECK-LABEL: @zeroes(
// CHECK-NOT: memset
// CHECK: store i8 0
WITH("no-tree-loop-distribute-patterns") void zeroes(char *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }
// CHECK-LABEL: @clears(
// CHECK-NEXT: asm sideeffect "cld"
__attribute__((option("cld"))) void clears(void) {}

#pragma GCC optimize("fast-math,wrapv")
// CHECK-LABEL: @overridden(
// CHECK: fdiv double
WITH("no-fast-math") double overridden(double a, double b) { return a / b; }
// CHECK-LABEL: @undefined_again(
// CHECK: mul nsw i32
WITH("no-wrapv") int undefined_again(int a, int b) { return a * b; }
#pragma GCC reset_options
// CHECK-LABEL: @reset(
// CHECK: fdiv double
double reset(double a, double b) { return a / b; }
