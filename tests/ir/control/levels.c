// A function is optimized at its own level, whatever its file's.
// RUN: tailor-cc -O1 -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,LOW,O1
// RUN: tailor-cc -O0 -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,LOW
// RUN: tailor-cc -O3 -Werror -fno-clone -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,O3
#define LOOP(name) void name(int *restrict a, int *restrict b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
#define BLOCK(name) void name(int *restrict a, int *restrict b) { a[0] += b[0], a[1] += b[1], a[2] += b[2], a[3] += b[3]; }

// CHECK-LABEL: define {{.*}} @plain(
// LOW-NOT: x i32>
// O3: add nsw <4 x i32>
LOOP(plain)

// CHECK-LABEL: define {{.*}} @by_string(
// CHECK: add nsw <4 x i32>
__attribute__((optimize("O3"))) LOOP(by_string)

// CHECK-LABEL: define {{.*}} @by_number(
// CHECK: add nsw <8 x i32>
__attribute__((optimize(2), target("avx2"))) LOOP(by_number)

// CHECK-LABEL: define {{.*}} @packed(
// CHECK: add nsw <4 x i32>
[[gnu::optimize("-O2")]] BLOCK(packed)

// CHECK-LABEL: define {{.*}} @heated(
// O1: add nsw <4 x i32>
__attribute__((hot)) LOOP(heated)

// CHECK-LABEL: define {{.*}} @by_switch(
// O1: add nsw <4 x i32>
__attribute__((optimize("tree-vectorize"))) LOOP(by_switch)

// CHECK-LABEL: define {{.*}} @lowered(
// CHECK-NOT: x i32>
__attribute__((optimize(1))) LOOP(lowered)

// CHECK-LABEL: define {{.*}} @not_packed(
// CHECK-NOT: x i32>
__attribute__((optimize("O3", "no-tree-vectorize"))) BLOCK(not_packed)

// CHECK-LABEL: define {{.*}} @loops_only(
// CHECK: add nsw <4 x i32>
__attribute__((optimize("O3,no-tree-slp-vectorize"))) LOOP(loops_only)

#pragma GCC optimize(push)
#pragma GCC optimize("O2,no-tree-vectorize", "no-unroll-loops")
// CHECK-LABEL: define {{.*}} @rolled(
// CHECK: store i32
// CHECK-NOT: store
LOOP(rolled)

// CHECK-LABEL: define {{.*}} @unrolled(
// CHECK-COUNT-4: store i32
__attribute__((optimize("unroll-loops"))) LOOP(unrolled)

#pragma GCC optimize(initial)
#pragma GCC optimize 0
// CHECK-LABEL: define {{.*}} @untouched(
// CHECK: alloca
LOOP(untouched)
#pragma GCC optimize(pop)

// CHECK: Function Attrs: {{.*}} optsize
// CHECK-NEXT: define {{.*}} @small(
__attribute__((optimize("Os"))) LOOP(small)

// O1: Function Attrs: cold {{.*}} optsize
// CHECK: define {{.*}} @chilled(
__attribute__((cold)) LOOP(chilled)

// Inlined, the loop would lose its level.
// CHECK-LABEL: define {{.*}} @caller(
// LOW: call void @by_string(
// O3-NOT: @by_string(
// CHECK: ret void
void caller(int *a, int *b, int n) { by_string(a, b, n); }
// CHECK-NOT: noimplicitfloat
