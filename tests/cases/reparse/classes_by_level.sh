#!/bin/sh
# Classes whose layout differs by level work between reparsed files: constructors, virtual calls, casts and exceptions.
set -e
cat >shapes.h <<'C'
#ifdef __AVX2__
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif
struct Padded {
  virtual ~Padded();
  virtual int first() const { return cells[0]; }
  int cells[lanes] = {1};
};
struct Named {
  virtual ~Named() = default;
  virtual int last() const = 0;
};
struct Shape : Padded, Named {
  explicit Shape(int);
  int last() const override;
  int tail;
};
template <int N> struct Row { Row(); int width; };
extern template struct Row<lanes>;
Named *make(int);
[[noreturn]] void fail(int);
C
cat >shapes.cpp <<'C'
#include "shapes.h"
Padded::~Padded() = default;
Shape::Shape(int tail) : tail(tail) {}
int Shape::last() const { return tail + lanes; }
template <int N> Row<N>::Row() : width(N) {}
template struct Row<lanes>;
Named *make(int tail) { return new Shape(tail); }
void fail(int tail) { throw Shape(tail); }
C
cat >main.cpp <<'C'
#include <cstdio>
#include "shapes.h"
struct Square : Shape {
  Square() : Shape(20) {}
  int first() const override { return 7; }
};
int main() {
  Named *made = make(10), *own = new Square;
  int thrown = 0;
  try { fail(30); } catch (const Named &caught) { thrown = caught.last(); }
  std::printf("%d %d %d %d %d %d\n", made->last(), own->last(), thrown, dynamic_cast<Shape *>(made)->tail,
              dynamic_cast<Padded *>(own)->first(), Row<lanes>().width);
  delete made, delete own;
}
C
for flags in -O0 -O2 '-O2 -flto -fuse-ld=lld' '-O1 -g -fprofile-instr-generate -fcoverage-mapping' '-O2 --coverage'; do
  TAILOR_VERIFY_EACH=1 tailor-c++ $flags -fclone-reparse shapes.cpp main.cpp -o program
  [ "$(qemu-x86_64 -cpu qemu64 ./program)" = '14 24 34 10 7 4' ]
  [ "$(qemu-x86_64 -cpu Haswell ./program 2>/dev/null)" = '18 28 38 10 7 8' ]
done
