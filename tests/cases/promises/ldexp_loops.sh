#!/bin/sh
# Loops over ldexp compile for every type and architecture, and scale in every clone.
set -e
cat >a.c <<'C'
#define CHECK(T, NAME, HINT)                                                                       \
  __attribute__((noinline)) void NAME(T *restrict to, const T *from, const int *by, int n) {       \
    _Pragma(HINT) for (int i = 0; i < n; i++) to[i] = __builtin_elementwise_ldexp(from[i], by[i]); \
  }                                                                                                \
  static int fails_##NAME(int n) {                                                                 \
    T to[100], from[100];                                                                          \
    int by[100];                                                                                   \
    for (int i = 0; i < n; i++) from[i] = i, by[i] = i % 5;                                        \
    NAME(to, from, by, n);                                                                         \
    for (int i = 0; i < n; i++)                                                                    \
      if (to[i] != i << i % 5) return 1;                                                           \
    return 0;                                                                                      \
  }
CHECK(_Float16, halves, "clang loop unroll(disable)")
CHECK(float, singles, "clang loop vectorize_width(16)")
CHECK(double, doubles, "clang loop vectorize_width(8)")
int main(void) {
  volatile int n = 100;
  return fails_halves(n) || fails_singles(n) || fails_doubles(n);
}
C
for flags in -fclone=auto -fclone=all '-fclone=all -flto -fuse-ld=lld'; do
  tailor-cc -O2 -w $flags a.c -lm
  for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./a.out; done
done
for arch in aarch64 riscv64; do
  tailor-cc --target=$arch-linux-gnu -O2 -w -fclone=all -c a.c
done
