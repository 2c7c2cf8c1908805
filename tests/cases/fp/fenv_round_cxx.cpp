// FENV_ROUND governs templates, lambdas, members and <cmath>, and no exception leaves its mode in force.
// NOT-WINDOWS: MinGW's strtod ignores the mode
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

constexpr double given(double x = 1.0 / 3) { return x; }
double given_root(const double &x = std::sqrt(three) + 0 * tiny) { return x; }
struct Hidden {
  union {
    double sum = one + tiny;
  };
};
struct Pair {
  double sum = one + tiny, root = std::sqrt(three);
};
double given_pair(Pair pair = {one + tiny}, std::string = std::to_string(one + tiny)) {
  return pair.sum * (pair.root == root_above);
}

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

double plain_given(double x = one + tiny) { return x; }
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
  SAME(given(), 0x1.5555555555556p-2);
  SAME(given_root(), root_above);
  SAME(given_pair(), above);
  SAME(Pair{}.sum, above);
  SAME(Pair().root, root_above);
  Hidden hidden;
  SAME(hidden.sum, above);
  Pair pair;
  SAME(pair.sum, above);
  SAME(pair.root, root_above);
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
    SAME(plain_given() + tiny, above);
  }
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    SAME(given_root() - tiny, root_above - 0x1p-52);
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

static_assert(given() == 0x1.5555555555556p-2);
