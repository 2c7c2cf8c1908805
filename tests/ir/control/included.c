// A plain function that is included under the pragma has its target; an inline one follows its caller.
// RUN: tailor-cc -O2 -fno-clone -S -emit-llvm %s -o out.ll
// RUN: tailor-cc -E %s -o in.i; tailor-cc -O2 -fno-clone -S -emit-llvm in.i -o again.ll
// RUN: tailor-cc -fprofile-instr-generate -fcoverage-mapping -c %s -o covered.o
// RUN: for name in KERNEL WIDE NARROW EXPORTED SPREAD; do for file in out again; do FileCheck %s --check-prefix=$name < $file.ll; done; done
#pragma GCC push_options
#pragma GCC target("avx2")
#include "inputs/kernels.h"
void wide(int *a, int n) { helper(a, n); }
#pragma GCC pop_options
void narrow(int *a, int n) { helper(a, n); }
extern void exported(int *, int);
void (*chosen)(int *, int) = kernel;

#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
void spread(int *a, int n) { for (int i = 0; i < n; i++) a[i] *= 7; }
#pragma clang attribute pop

// KERNEL: define {{.*}}@kernel(
// KERNEL: mul nsw <8 x i32> {{.*}}3)
// WIDE: define {{.*}}@helper.target(
// WIDE: mul nsw <8 x i32> {{.*}}5)
// NARROW: define {{.*}}@helper(
// NARROW-NOT: <8 x i32>
// NARROW: {{^}}}
// EXPORTED: define {{.*}}@exported(
// EXPORTED-NOT: <8 x i32>
// EXPORTED: {{^}}}
// SPREAD: mul nsw <8 x i32> {{.*}}7)
