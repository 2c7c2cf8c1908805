// Stock clang with -mavx is the judge of how vectors and one-vector structs are passed.
// FLAGS: -O2
// CPUS: Haswell
// BUILD: clang++ -O2 -mavx -c library.cpp -o $T/library.o; $CC -O0 -Wno-psabi main.cpp $T/library.o -o $T/plain; qemu-x86_64 -cpu Haswell $T/plain; $CC -O2 -g -Wno-psabi main.cpp $T/library.o -o $T/a.out
#define TARGET
#include "shared.h"
#define DEFINE(T, v) T library(int offset, T a, double scale, T b) BODY(v)
EACH(DEFINE)
Quad library(Quad a, Quad, Quad, Quad, Quad, Quad, Quad, Quad h, Quad i, Quad j) { return a + h * i - j; }
#define CALL(T, v) &&works<T>(ours)
bool library_calls_ours() { return true EACH(CALL); }
