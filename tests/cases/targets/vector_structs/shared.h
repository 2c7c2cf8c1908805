typedef double Quad __attribute__((vector_size(32)));
struct Empty {};
struct One { Quad v; };
struct Nested { One inner[1]; };
struct Derived : One {};
union Either { Quad v; float low[2]; };
union Overlaid { Quad v; double cells[4]; };
// Clang passes the rest in memory.
struct Tagged : Empty { Quad v; };
union Mixed { Quad v; int low; };
union Halved { Quad v; float low[4]; };
struct Two { Quad v, w; };
struct Owned { Quad v; ~Owned() {} };

#define EACH(DO) DO(One, v) DO(Nested, inner[0].v) DO(Either, v) DO(Overlaid, v) DO(Derived, v) \
  DO(Tagged, v) DO(Mixed, v) DO(Halved, v) DO(Two, w) DO(Owned, v)
#define DECLARE(T, v) T library(int, T, double, T); TARGET T ours(int, T, double, T);
#define BODY(v) { b.v = (b.v - a.v) * scale + double(offset); return b; }
EACH(DECLARE)
Quad library(Quad, Quad, Quad, Quad, Quad, Quad, Quad, Quad, Quad, Quad);
bool library_calls_ours();

template <typename T> TARGET static bool works(T (*function)(int, T, double, T)) {
  T a, b;
  Quad small = {1, 2, 3, 4}, large = {11, 22, 33, 44}, got;
  for (unsigned at = 0; at < sizeof(T); at += sizeof(Quad)) {
    __builtin_memcpy((char *)&a + at, &small, sizeof small);
    __builtin_memcpy((char *)&b + at, &large, sizeof large);
  }
  T (*volatile unknown)(int, T, double, T) = function;
  T result = unknown(1, a, 2, b);
  __builtin_memcpy(&got, (char *)&result + sizeof(T) - sizeof got, sizeof got);
  return got[0] == 21 && got[3] == 81;
}
