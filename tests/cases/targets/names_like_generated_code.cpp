// A function is treated by what it is, though its name looks like one that clang would make.
// FLAGS: -O0
// FLAGS: -O2 -fopenmp
// CPUS: Nehalem Haswell
#include <immintrin.h>

#define HELPER(name, symbol)                                                                       \
  static float name(float) __asm__(symbol);                                                        \
  __attribute__((noinline)) static float name(float a) { return a * a + 1; }
HELPER(region, "work.omp_outlined")
HELPER(task, ".omp_task_entry.7")
HELPER(block, "__work_block_invoke_2")

// Neither registers its argument to run at exit, or runs at start-up.
extern "C" __attribute__((noinline)) int (*not_atexit(int (*function)()))() { return function; }
#pragma GCC push_options
#pragma GCC target("avx2")
static int signs(int) __asm__("_GLOBAL__sub_I_signs");
static int signs(int n) { return _mm256_movemask_epi8(_mm256_set1_epi8(n)); }
int seven() { return 7; }
#pragma GCC pop_options
int (*const kept)() = not_atexit(seven);

__attribute__((target("avx2"), noinline)) float fast(float a) { return region(a) + task(a) + block(a); }

volatile float in = 3;
int main() {
  if (kept != seven || region(in) + task(in) + block(in) != 30) return 1;
  return __builtin_cpu_supports("avx2") && (fast(in) != 30 || signs(-in) != -1);
}
