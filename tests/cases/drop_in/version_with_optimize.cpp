// Each of a function's versions has options of its own, wherever it stands among them.
// FLAGS: -O2 -Werror
// CPUS: Nehalem Haswell
#define FOR(list) __attribute__((target(list)))
#define WRAPS __attribute__((optimize("wrapv")))

WRAPS FOR("avx2") bool first(int x) { return x + 1 < x; }
FOR("default") bool first(int x) { return x + 1 < x; }

FOR("default") bool last(int x) { return x + 1 < x; }
FOR("avx2") WRAPS bool last(int x);
FOR("avx2") bool last(int x) { return x + 1 < x; }

FOR("default") WRAPS bool fallback(int x) { return x + 1 < x; }
FOR("avx2") bool fallback(int x) { return x + 1 < x; }

#pragma GCC push_options
#pragma GCC optimize("wrapv")
FOR("default") bool under_pragma(int x) { return x + 1 < x; }
FOR("avx2") bool under_pragma(int x) { return x + 1 < x; }
#pragma GCC pop_options

struct Plain {
  FOR("avx2") WRAPS static bool member(int x) { return x + 1 < x; }
  FOR("default") static bool member(int x) { return x + 1 < x; }
};

template <class T> struct Generic {
  FOR("default") static bool member(T x) { return x + 1 < x; }
  FOR("avx2") WRAPS static bool member(T x) { return x + 1 < x; }
};

volatile int top = __INT_MAX__;
int main() {
  bool avx2 = __builtin_cpu_supports("avx2");
  return (first(top) != avx2) | (last(top) != avx2) << 1 | (fallback(top) == avx2) << 2 |
         !under_pragma(top) << 3 | (Plain::member(top) != avx2) << 4 |
         (Generic<int>::member(top) != avx2) << 5;
}
