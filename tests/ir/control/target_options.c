// Each target option arrives in the function's attributes and in the feature macros.
// RUN: tailor-cc -O2 -Werror -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='@tailor.'
// CHECK: define {{.*}} @bits() {{.*}}#[[BITS:[0-9]+]]
// CHECK: define {{.*}} @less() {{.*}}#[[LESS:[0-9]+]]
// CHECK: define {{.*}} @joined() {{.*}}#[[JOINED:[0-9]+]]
// CHECK: define {{.*}} @extras() {{.*}}#[[EXTRAS:[0-9]+]]
// CHECK: #[[BITS]] = {{.*}}"tailor-own-target"{{.*}}+aes,{{.*}}+lzcnt,{{.*}}+pclmul,+popcnt,{{.*}}+sse4.2,+sse4a
// CHECK: #[[LESS]] = {{.*}}+ssse3,{{.*}}-sse4.1,-sse4.2
// CHECK: #[[JOINED]] = {{.*}}"target-cpu"="znver3"{{.*}}+rtm,{{.*}}"tune-cpu"="skylake"
// CHECK: #[[EXTRAS]] = {{.*}}"prefer-vector-width"="512" "reciprocal-estimates"="all"
__attribute__((option("abm,aes", "sse4", "sse4a,pclmul,mmx"))) void bits(void) {}
__attribute__((__target__("avx2,no-sse4,no-sse5"))) void less(void) {}

#pragma GCC target("arch=haswell", "tune=skylake,rtm")
#if !defined __AVX2__ || !defined __corei7__ || defined __k8__
#error arch= defines the macros of its CPU
#endif
__attribute__((target("arch=znver3"))) void joined(void) {}
#pragma GCC target("no-sse3")
#if defined __AVX__ || !defined __BMI2__
#error no- takes away what depends on the feature, and no more
#endif
#pragma GCC reset_options
#if defined __BMI2__ || !defined __k8__
#error the command line's macros are back
#endif
__attribute__((option("recip,prefer-vector-width=512,fpmath=sse,ieee-fp,fancy-math-387"))) void extras(void) {}
