// Every kind of C++ function can be marked, and keeps one address and one set of static locals.
// FLAGS: -O0 -std=c++20 -Wall -Wextra -Werror
// FLAGS: -O2 -std=c++20 -g
// CPUS: qemu64 Haswell
// LEVELS: all
// ASM-MUST: _ZN5ShapeC2Ei\.avx2:
// ASM-MUST: _ZN5ShapeD2Ev\.avx2:
// ASM-MUST: _ZNK6Square4areaEv\.x86_64_v3:
// ASM-MUST: clEi\.avx2_fma:
// ASM-MUST: _Z5twiceIdET_S0_\.avx2:
// ASM-MUST: _Z7counterv\.avx2:
// ASM-MUST: \nmain\.avx2:
#define AVX2 __attribute__((target_clones("avx2", "default")))

static int alive;
struct Shape {
  int side;
  AVX2 explicit Shape(int side) : side(side) { alive++; }
  AVX2 virtual ~Shape() { alive--; }
  virtual int area() const { return 0; }
};
struct Other {
  virtual ~Other() = default;
};
struct Square : Other, Shape {
  using Shape::Shape;
  [[gnu::clone]] int area() const override { return side * side; }
};

template <class T> [[gnu::target_clones("avx2,default")]] T twice(T x) { return x + x; }
[[using gnu: noinline, target_clones("avx2", "default")]] inline int counter() {
  static int calls;
  return ++calls;
}
AVX2 constexpr int square(int x) { return x * x; }
static_assert(square(3) == 9);

struct Big {
  long cells[20];
};
AVX2 static Big shifted(Big big, char a, short b, int c, long d, int e, int f, int g, long double h) {
  big.cells[19] += a + b + c + d + e + f + g + long(h);
  return big;
}

// Not in an attribute list, the name is the program's own.
static int target_clones(int x) { return x; }

AVX2 int main() {
  {
    Square tile(5);
    Shape *volatile shape = &tile;
    if (shape->area() != 25 || alive != 1)
      return 1;
  }
  auto add = [base = alive](int x) __attribute__((target_clones("avx2+fma", "sve2", "default"))) { return base + x; };
  if (add(target_clones(4)) != 4 || twice(2) != 4 || twice(1.5) != 3)
    return 2;
  int (*volatile pointer)() = counter;
  if (counter() != 1 || pointer() != 2 || counter() != 3 || pointer != counter)
    return 3;
  Big big{};
  return shifted(big, -1, -2, 3, 4, 5, 6, 7, 8).cells[19] == 30 && big.cells[19] == 0 ? 0 : 4;
}
