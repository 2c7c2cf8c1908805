// Initializers stay baseline code on systems where clang gives them no section of their own.
// RUN: for system in freebsd w64-mingw32; do \
// RUN:   tailor-c++ -O2 --target=x86_64-$system -S %s -o - | FileCheck %s --implicit-check-not=vmulss; \
// RUN: done
// CHECK: mulss

// The destructor of a function's static variable runs only where the function has.
// RUN: tailor-c++ -O2 -Werror -fno-use-cxa-atexit -c %s
extern volatile float input;
typedef float Eight __attribute__((vector_size(32)));
#pragma GCC push_options
#pragma GCC target("avx2")
namespace {
struct Square {
  float value;
  __attribute__((noinline)) Square() : value(input * input) {}
};
struct Signs {
  ~Signs() { input = __builtin_ia32_movmskps256(Eight{input}); }
};
} // namespace
void wide() { static Signs signs; }
#pragma GCC pop_options
thread_local Square square;
float read() { return square.value; }
