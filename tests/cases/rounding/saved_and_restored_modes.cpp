// Calls of fesetround that undo each other may go, but each operation, callee and handler still sees its mode.
// FLAGS: -O2 -frounding-math
#include <cfenv>

struct Mode {
  int saved = std::fegetround();
  explicit Mode(int mode) { std::fesetround(mode); }
  ~Mode() { std::fesetround(saved); }
};

volatile double one = 1, tiny = 0x1p-70;
volatile int nonsense = 12345;

static double sum(int mode, double a, double b) { return Mode(mode), a + b; }
[[gnu::noinline]] int seen() { return std::fegetround(); }
[[gnu::noinline]] void fail() { throw seen(); }

[[gnu::noinline]] bool holds(int outside, int turns) {
  bool ok = sum(FE_UPWARD, one, tiny) > 1 && sum(FE_UPWARD, one, 2 * tiny) > 1 && seen() == outside;
  for (int i = 0; i < turns; i++)
    ok &= i % 2 ? sum(FE_DOWNWARD, one, -tiny) < 1 : sum(FE_TONEAREST, one, tiny) == 1;
  try {
    Mode mode(FE_TOWARDZERO);
    fail();
  } catch (int mode) {
    ok &= mode == FE_TOWARDZERO && seen() == outside;
  }
  Mode mode(FE_UPWARD);
  return ok && std::fesetround(nonsense) != 0 && std::fesetround(12345) != 0 && one + tiny > 1;
}

int main() {
  for (int outside : (int[]){FE_TONEAREST, FE_DOWNWARD}) {
    std::fesetround(outside);
    if (!holds(outside, nonsense % 10) || seen() != outside)
      return 1;
  }
}
