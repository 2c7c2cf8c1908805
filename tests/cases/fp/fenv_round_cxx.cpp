// FENV_ROUND governs templates, lambdas, members and <cmath>, and no exception leaves its mode in force.
// FLAGS: -O0 -std=c++20
// FLAGS: -O2 -std=c++20 -g
// LEVELS: all
#include "inputs/check.h"
#include <cmath>
#include <cstdlib>
#include <string>

static volatile double one = 1, tiny = 0x1p-70, three = 3;
constexpr double above = 0x1.0000000000001p0, root_above = 0x1.bb67ae8584cabp0;

#pragma STDC FENV_ROUND FE_UPWARD
template <typename T> T sum(T a, T b) { return a + b; }
template <typename T> T root(T x) { return std::sqrt(x); }
constexpr double either_time(double a, double b) { return a + b; }
static_assert(either_time(1, 0x1p-70) == above);
double at_start = std::sqrt(three);

struct Bound {
  double value;
  Bound(double a, double b) : value(a + b) {}
  double plus(double x) const { return value + x; }
};

double with_cleanup(std::string &out) {
  std::string text(40, ' ');
  snprintf(text.data(), text.size(), "%.1f", tiny);
  out = text.c_str();
  return std::strtod("0.3", nullptr);
}

[[gnu::noinline]] void fail(double x) { throw x; }

double throws(double *out, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = one + tiny;
    if (i == 2)
      throw one + tiny;
    if (n > 4)
      fail(out[i]);
  }
  return 0;
}
#pragma STDC FENV_ROUND FE_DYNAMIC

template <typename T> T plain_sum(T a, T b) { return a + b; }

int main() {
  SAME(sum<double>(one, tiny), above);
  SAME(sum<float>(one, tiny), 0x1.000002p0);
  SAME(root<double>(three), root_above);
  SAME(root<float>(three), 0x1.bb67bp0);
  SAME(at_start, root_above);
  SAME(either_time(one, tiny), above);
  SAME(Bound(one, tiny).value, above);
  SAME(Bound(one, 0).plus(tiny), above);
  std::string text;
  SAME(with_cleanup(text), 0x1.3333333333334p-2);
  MUST(text == "0.1");
  {
#pragma STDC FENV_ROUND FE_UPWARD
    auto lambda = [](double a) { return a + tiny; };
    auto generic = [](auto a) { return std::sqrt(a); };
    SAME(lambda(one), above);
    SAME(generic(3), root_above);
    SAME(plain_sum<double>(one, tiny), 1);
  }
  for (int n : {4, 8})
    try {
      double out[8];
      throws(out, n);
      MUST(false);
    } catch (double thrown) {
      SAME(thrown, above);
      SAME(one + tiny, 1);
    }
  return bad;
}
