#!/bin/sh
# A DLL and a program clone, dispatch and unwind with both linkers, and `inspect` reads them.
set -e
cat >shared.h <<'C'
#include <stdexcept>
template <typename T> [[gnu::noinline]] void square(T *v, int n) { for (int i = 0; i < n; i++) v[i] = v[i] * v[i] + 3; }
[[gnu::clone]] inline int level() { return __builtin_cpu_supports("avx2") + __builtin_cpu_supports("avx512f"); }
double mixed(double a, int b, float c, long long d, double e, int f);
int checked(int *v, int n), reparsed();
C
cat >one.cpp <<'C'
#include "shared.h"
[[gnu::clone]] double mixed(double a, int b, float c, long long d, double e, int f) { return a * b + c * d + e * f + level(); }
[[gnu::clone]] int checked(int *v, int n) {
  // A clone keeps vectors on a stack that it must align, and the unwinder must pass that frame.
  alignas(64) volatile int kept[16] = {1};
  square(v, n);
  if ((unsigned long long)kept % 64 == 0) throw std::runtime_error("on purpose");
  return kept[0];
}
C
cat >two.cpp <<'C'
#include "shared.h"
static int at_start = level();
int reparsed() {
  int cells[99] = {2};
  square(cells, 99);
#ifdef __AVX2__
  return cells[0] + 10 * at_start + 100;
#endif
  return cells[0] + 10 * at_start;
}
C
cat >main.cpp <<'C'
#include "shared.h"
#include <cstdio>
int main(int count, char **) {
  int cells[500] = {4};
  double held = count * 0.25;
  square(cells, 499 + count);
  try { checked(cells, 500); } catch (const std::exception &) { held += mixed(1, 2, 3, 4, 5, 6); }
  std::printf("%d %g %d", cells[0], held, reparsed());
}
C
cxx='tailor-c++ --target=x86_64-w64-mingw32 -O2'
WINEPATH=$(dirname "$($cxx -print-file-name=libstdc++-6.dll)")
export WINEPATH
for flags in -fuse-ld=bfd -fuse-ld=lld '-fuse-ld=bfd -ffunction-sections -Wl,--gc-sections -s' '-fuse-ld=lld -flto=thin -s' '-fuse-ld=lld -flto -g'; do
  $cxx $flags -fclone-reparse -shared one.cpp two.cpp -o both.dll
  $cxx $flags main.cpp both.dll -o a.exe
  test "$(TAILOR_CPU=x86-64 wine a.exe)" = '364 44.25 7'
  if tailor cpu --levels | grep -q v3; then test "$(tailor_cpu=x86-64-v3 wine a.exe)" = '364 45.25 117'; fi
  tailor inspect --check a.exe both.dll
  # GNU's linker collects the records.
  case $flags in *bfd*gc-sections*) continue ;; esac
  tailor inspect both.dll >listed
  grep -A6 '^mixed(' listed | grep -q 'x86-64-v3 *[1-9][0-9] bytes'
done

$cxx -march=haswell -fno-clone -c one.cpp
tailor inspect --check one.o >found && exit 1
grep -q '^void square<int>\|^square<int>' found
