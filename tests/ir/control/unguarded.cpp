// An intrinsic that some clone or caller cannot run is an error, and never a crash of the back end.
// RUN: not tailor-c++ -O0 -c %s -o out.o 2>&1 | FileCheck %s --implicit-check-not='Cannot select'
// RUN: not tailor-c++ -O2 -g -c %s -o out.o 2>&1 | FileCheck %s --implicit-check-not='Cannot select'
// RUN: test ! -e out.o
#include <immintrin.h>
// CHECK-DAG: unguarded.cpp:[[#@LINE+1]]:{{.*}} error: '_pdep_u32' at {{.*}}unguarded.cpp:[[#@LINE+2]]:10 needs 'bmi2', which the 'default' clone of 'bare{{.*}}' lacks
__attribute__((target_clones("bmi2", "default"))) int bare(int x) {
  return _pdep_u32(x, x);
}
// CHECK-DAG: error: '_mm256_movemask_epi8' at {{.*}}unguarded.cpp:[[#@LINE+2]]:{{.*}} needs 'avx2'
__attribute__((clone)) int weak_guard(__m256i *x) {
  return __builtin_cpu_supports("avx") ? _mm256_movemask_epi8(*x) : 0;
}

#pragma GCC push_options
#pragma GCC target("bmi2")
#include "inputs/forced.h"
// CHECK-DAG: warning: {{.*}}unguarded.cpp: the initializer of 'spread' runs on every CPU, but uses intrinsics that need bmi2
unsigned spread = _pdep_u32(bare(1), 6);
// CHECK-DAG: unguarded.cpp:[[#@LINE+1]]:{{.*}} warning: 'deposit{{.*}}' runs at start-up or exit on every CPU
unsigned deposit() { return _pdep_u32(spread, 6); }
unsigned deposited = deposit();
#pragma GCC pop_options
// CHECK-DAG: unguarded.cpp:[[#@LINE+1]]:{{.*}} error: always_inline function 'extract{{.*}}' needs a target
unsigned baseline(unsigned x) { return extract(x); }

struct Shape {
  __attribute__((target("avx"))) virtual float last(__m256 x) { return x[7]; }
};
// CHECK-DAG: unguarded.cpp:[[#@LINE+1]]:{{.*}} warning: 'through{{.*}}' passes wide vectors through a pointer, but not as 'Shape::last
float through(Shape *shape, __m256 *x) { return shape->last(*x); }
Shape shape;

__attribute__((target("avx"))) __m256 elsewhere(int);
// CHECK-DAG: unguarded.cpp:[[#@LINE+1]]:{{.*}} error: a guaranteed tail call cannot pass wide vectors
__m256 forwards(int x) { [[clang::musttail]] return elsewhere(x); }
