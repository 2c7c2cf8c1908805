// A marked function, a variadic one and one with a table of labels each run their level's text.
// FLAGS: -O0 -fclone-reparse
// FLAGS: -O2 -g -fclone-reparse -fhotspot=named
// FLAGS: -O2 -fclone-reparse -fclone=all
// CPUS: qemu64 Haswell
// LEVELS: all
#include <stdarg.h>

#ifdef __AVX2__
#define LANES 8
#else
#define LANES 4
#endif

__attribute__((clone)) int marked(void) { return LANES; }
__attribute__((target_clones("avx512f", "sse4.2", "default"))) int listed(void) { return LANES; }
int named(void) { return LANES; }

int variadic(int count, ...) {
  va_list rest;
  va_start(rest, count);
  return va_arg(rest, int) * LANES;
}

int jump(int to) {
  static void *places[] = {&&first, &&second};
  goto *places[to];
first:
  return 0;
second:
  return LANES;
}

int (*volatile all[])(void) = {marked, listed, named};
int (*volatile with_arguments)(int, ...) = variadic;
int (*volatile with_labels)(int) = jump;

int main(void) {
  int expected = __builtin_cpu_supports("x86-64-v3") ? 8 : 4;
  for (int i = 0; i < 3; i++)
    if (all[i]() != expected)
      return 1 + i;
  return marked() != expected || with_arguments(1, 1) != expected || with_labels(1) != expected ? 4 : 0;
}
