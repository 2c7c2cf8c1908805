// Boost.Interval, with its default policies and with the rounding mode set once around the loop.
// The checksum counts the results that fail to enclose a long double evaluation.
#include "../timing.h"

#include <boost/numeric/interval.hpp>
#include <vector>

namespace lib = boost::numeric::interval_lib;
using Protected = boost::numeric::interval<double>;
using Unprotected = lib::unprotect<Protected>::type;

template <typename T> T formula(T x, T y) { return ((x * y + x) * y - x / (y + T(3))) * (x - y); }

template <typename T>
[[gnu::noinline]] void evaluate(const std::vector<double> &in, std::vector<Protected> &out) {
  for (size_t i = 0; i < out.size(); i++)
    out[i] = formula(T(in[i]), T(in[i + 1]));
}

static void hoisted(const std::vector<double> &in, std::vector<Protected> &out) {
  Protected::traits_type::rounding upward;
  evaluate<Unprotected>(in, out);
}

int main() {
  std::vector<double> in(1001);
  for (size_t i = 0; i < in.size(); i++)
    in[i] = double(i * 7919 % 1009) / 337 - 1.4;
  for (auto [name, run] :
       {std::pair("Boost/default", &evaluate<Protected>), {"Boost/unprotected", &hoisted}}) {
    std::vector<Protected> out(in.size() - 1);
    double time = BEST_NS(10, 10, run(in, out));
    uint64_t wrong = 0;
    for (size_t i = 0; i < out.size(); i++) {
      long double near = formula<long double>(in[i], in[i + 1]);
      wrong += !(out[i].lower() <= near && near <= out[i].upper() && width(out[i]) < 1e-12);
    }
    report(name, time / out.size(), wrong);
  }
}
