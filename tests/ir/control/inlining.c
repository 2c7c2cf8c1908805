// A function is inlined only into one that has all of its options.
// RUN: tailor-cc -O2 -fno-clone -S -emit-llvm %s -o - | FileCheck %s
#define FOR(...) __attribute__((target(__VA_ARGS__)))
int generic(int x) { return x + 1; }
FOR("sse4.1") int narrow(int x) { return x + 2; }
FOR("avx2") int wide(int x) { return x + 3; }
FOR("tune=znver3") int tuned(int x) { return x + 4; }
FOR("no-avx") int refusing(int x) { return x + 5; }

// CHECK-LABEL: @from_generic(
// CHECK-NOT: @generic(
// CHECK: call i32 @narrow(
// CHECK: call i32 @tuned(
// CHECK: call i32 @refusing(
int from_generic(int x) { return refusing(tuned(narrow(generic(x)))); }

// CHECK-LABEL: @from_narrow(
// CHECK-NEXT: add nsw i32 %0, 3
// CHECK-NEXT: call i32 @wide(
FOR("sse4.1") int from_narrow(int x) { return wide(narrow(generic(x))); }

// CHECK-LABEL: @from_cpu(
// CHECK-NEXT: add nsw i32 %0, 6
// CHECK-NEXT: ret
FOR("arch=haswell") int from_cpu(int x) { return wide(narrow(generic(x))); }
