#include "shared.h"

volatile double nine = 9;

int main() {
  // This file is built by clang, whose queries know no TAILOR_CPU.
  const char *cap = getenv("TAILOR_CPU");
  bool is_wide = __builtin_cpu_supports("x86-64-v3") && !(cap && std::string(cap) < "x86-64-v3");
  if (Kernel().width_seen != (is_wide ? 8 : 4) || width() != 4 || halved<double>(nine) != 4.5)
    return 1;
  if (take_ticket() != 1 || next_ticket() != 2 || take_ticket() != 3 || greetings != 1)
    return 2;
  Shape *shape = make_square();
  if (!dynamic_cast<Square *>(shape) || shape->sides() != 4)
    return 3;
  delete shape;
  try {
    return half_or_throw(-nine) + 4;
  } catch (const std::range_error &error) {
    return std::string(error.what()) != "hello kernel";
  }
}
