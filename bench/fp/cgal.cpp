// CGAL's Interval_nt and its filtered predicates.
// The checksum counts the results that disagree with exact rational arithmetic.
#include "../timing.h"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Gmpq.h>
#include <CGAL/Simple_cartesian.h>
#include <vector>

using Interval = CGAL::Interval_nt<false>;
using Filtered = CGAL::Filtered_kernel<CGAL::Simple_cartesian<double>, /*UseStaticFilters=*/false>;
using Exact = CGAL::Simple_cartesian<CGAL::Gmpq>;

enum { N = 1000 };
static double x[N + 3], y[N + 3];

template <typename T> T formula(T a, T b) { return ((a * b + a) * b - a / (b + T(3))) * (a - b); }

[[gnu::noinline]] static void intervals(std::vector<Interval> &out) {
  Interval::Protector upward;
  for (int i = 0; i < N; i++)
    out[i] = formula(Interval(x[i]), Interval(y[i]));
}

template <typename Kernel> [[gnu::noinline]] void predicates(std::vector<int> &out) {
  auto at = [](int i) { return typename Kernel::Point_2(x[i], y[i]); };
  for (int i = 0; i < N; i++)
    out[i] = 3 * int(CGAL::orientation(at(i), at(i + 1), at(i + 2))) +
             int(CGAL::side_of_oriented_circle(at(i), at(i + 1), at(i + 2), at(i + 3)));
}

int main() {
  // Some runs of points lie within rounding error of a line.
  for (int i = 0; i < N + 3; i++) {
    x[i] = (i * 7919 % 1009) / 337.0 - 1.4;
    y[i] = i % 100 < 5 ? x[i] / 3 : (i * i % 1013) / 331.0 - 1.3;
  }

  std::vector<Interval> bounds(N);
  double time = BEST_NS(10, 20, intervals(bounds));
  uint64_t wrong = 0;
  for (int i = 0; i < N; i++) {
    CGAL::Gmpq exact = formula<CGAL::Gmpq>(x[i], y[i]);
    wrong += exact < CGAL::Gmpq(bounds[i].inf()) || exact > CGAL::Gmpq(bounds[i].sup());
  }
  report("CGAL/Interval_nt", time / N, wrong);

  std::vector<int> signs(N), exact(N);
  time = BEST_NS(10, 10, predicates<Filtered>(signs));
  predicates<Exact>(exact);
  wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += signs[i] != exact[i];
  report("CGAL/predicates", time / N, wrong);
}
