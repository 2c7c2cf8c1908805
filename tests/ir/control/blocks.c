// A block has the target of the function that it is written in, and no section of tailor's.
// RUN: tailor-cc -O0 -fblocks -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=tailor.outlined
void take(int (^)(int));

// CHECK: define internal i32 @__wide_block_invoke({{.*}}) #[[WIDE:[0-9]+]]
__attribute__((target("avx2"))) void wide(int n) { take(^(int x) { return x + n; }); }

// CHECK: define internal i32 @__plain_block_invoke({{.*}}) #[[PLAIN:[0-9]+]]
void plain(void) { take(^(int x) { return x; }); }

// CHECK: attributes #[[WIDE]] = {{.*}}+avx2
// CHECK: attributes #[[PLAIN]] = {{.*}}"target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87"
