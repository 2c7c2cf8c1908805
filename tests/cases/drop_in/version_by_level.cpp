// Versions may name the x86-64 levels. Each has all of its level, and outranks what it holds.
// FLAGS: -O2 -Werror
// FLAGS: -O0 -Werror
// CPUS: qemu64 Nehalem Haswell Haswell,-movbe
// LEVELS: all
#include <immintrin.h>
#define FOR(list) __attribute__((target(list)))

FOR("arch=x86-64-v2") int level() { return 20; }
FOR("avx2") int level() { return 25; }
FOR("default") int level() { return 10; }
FOR("arch=x86-64-v3") int level();
FOR("arch=x86-64-v4") int level() { return 40; }
FOR("arch=x86-64-v3") int level() { return _lzcnt_u32(2); }

struct Plain {
  FOR("arch=x86-64-v3") int level() { return 3; }
  FOR("default") int level() { return 1; }
};

int main() {
  int v3 = __builtin_cpu_supports("x86-64-v3");
  int expected = __builtin_cpu_supports("x86-64-v4")   ? 40
                 : v3                                  ? 30
                 : __builtin_cpu_supports("avx2")      ? 25
                 : __builtin_cpu_supports("x86-64-v2") ? 20
                                                       : 10;
  return (level() != expected) | (Plain().level() != (v3 ? 3 : 1)) << 1;
}
