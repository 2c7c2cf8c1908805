// -E prints each pragma once, on a line of its own, and leaves the attributes as they are.
// RUN: tailor-cc -E -P %s | FileCheck %s --match-full-lines
// RUN: tailor-cc -M %s | FileCheck %s --check-prefix=DEPENDENCIES --implicit-check-not=pragma
// DEPENDENCIES: reprinted.o:
#pragma GCC push_options
// CHECK: #pragma GCC push_options
#pragma GCC target("avx2", "fma")
// CHECK-NEXT: #pragma GCC target("avx2", "fma")
int has_fma = __FMA__; _Pragma("GCC option(pop)") __attribute__((target("aes"))) void f(void);
// CHECK-NEXT: int has_fma = 1;
// CHECK-NEXT: #pragma GCC option(pop)
// CHECK-NEXT: __attribute__((target("aes"))) void f(void);
