#!/bin/sh
# Where tailor does not clone, target_clones is clang's, and tailor's own marks and flags warn.
set -e
echo '__attribute__((target_clones("avx2", "default"))) void bump(int *v, int n) { for (int i = 0; i < n; i++) v[i]++; }' >listed.c
echo '__attribute__((clone)) void f() {} template <typename T> __attribute__((target_clones("avx2", "default"))) void g(T) {} template void g(int);' >marked.cpp
echo 'void f(void) {}' >plain.c
for system in pc-windows-msvc apple-macos13 unknown-freebsd; do
  for compiler in clang tailor-cc; do $compiler --target=x86_64-$system -O2 -Werror -S listed.c -o $compiler.s; done
  grep -q ymm clang.s
  cmp clang.s tailor-cc.s
  tailor-c++ --target=x86_64-$system -Werror -c marked.cpp 2>said
  test "$(grep -c 'warning: .* is not cloned because tailor does not clone for' said)" = 2
  for flag in -fclone -fclone-targets=avx2 -fhotspot=f -fclone-reparse; do
    tailor-cc --target=x86_64-$system -O2 -Werror $flag -c plain.c 2>said
    grep -q 'warning: .*tailor does not clone for' said
  done
done
