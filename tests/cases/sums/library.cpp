// The C++ library's sums take the same order, and so do those that unwind or stand in a coroutine.
// FLAGS: -std=c++20 -O2 -fvector-sums
// FLAGS: -std=c++20 -O0 -fvector-sums
// FLAGS: -std=c++20 -O2 -fvector-sums -stdlib=libc++
// FLAGS: -std=c++20 -O1 -fvector-sums -fsanitize=address
// LEVELS: all
#include "inputs/order.h"

#include <coroutine>
#include <functional>
#include <list>
#include <numeric>
#include <span>

#define APART __attribute__((noinline)) static

APART float ranged(std::span<const float> all) { float s = 0; for (float x : all) s += x; return s; }
APART double listed(const std::list<double> &all) { return std::accumulate(all.begin(), all.end(), 0.0); }

APART double at(const double *a, int i, int n) { return i < n ? a[i] : throw i; }
APART double until_thrown(const double *a, int n) {
  double s = 0;
  try {
    for (int i = 0;; i++) s += at(a, i, n);
  } catch (int) {
  }
  return s;
}

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
APART Task later(const float *a, int n, float &result) {
  float s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  co_await std::suspend_never{};
  result = s;
}
APART float awaited(const float *a, int n) { float result; later(a, n, result); return result; }

int main() {
  auto squares = [](double s, double x) { return s + x * x; };
  fill();
  CHECK(in_lanes, float, 0, a[i], ranged({a, size_t(n)}))
  CHECK(in_lanes, float, 2, a[i], std::accumulate(a, a + n, 2.0f))
  CHECK(in_lanes, double, 0, a[i], std::accumulate(a, a + n, 0.0, std::plus<>()))
  CHECK(in_lanes, float, 0, -a[i], std::accumulate(a, a + n, 0.0f, std::minus<float>()))
  CHECK(in_lanes, double, 0, a[i] * a[i], std::accumulate(a, a + n, 0.0, squares))
  CHECK(in_lanes, double, 0, a[i] * b[i], std::inner_product(a, a + n, b, 0.0))
  CHECK(in_lanes, double, 0, a[i], listed({a, a + n}))
  CHECK(in_lanes, double, 0, a[i], until_thrown(a, n))
  CHECK(in_lanes, float, 0, a[i], awaited(a, n))
  return wrong;
}
