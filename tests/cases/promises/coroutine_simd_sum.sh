#!/bin/sh
# An `omp simd` sum in a marked coroutine gives the same bits at every level, after a suspension too.
set -e
cat >a.cpp <<'E'
#include <coroutine>
extern "C" int printf(const char *, ...);
struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};
__attribute__((clone, noinline)) Task total(const float *cells, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += cells[i];
  printf("%a\n", sum);
  co_return;
}
float cells[1000];
int main() {
  for (int i = 0; i < 1000; i++) cells[i] = 1.0f / (i + 3);
  for (int count = 900; count < 1000; count += 9) total(cells, count).handle.resume();
}
E
tailor-c++ -std=c++20 -O2 -fopenmp-simd a.cpp -o a
qemu-x86_64 -cpu qemu64 ./a >low
qemu-x86_64 -cpu Haswell ./a 2>/dev/null | cmp low -
