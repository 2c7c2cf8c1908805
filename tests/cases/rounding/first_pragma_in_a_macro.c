// What a macro writes before the file's first pragma keeps the dynamic mode.
// FLAGS: -O2 -frounding-math
// FLAGS: -O0
#define BOTH                                                                                       \
  static double plain(double x) { return 1 + x; }                                                  \
  static double up(double x) { _Pragma("STDC FENV_ROUND FE_UPWARD") return 1 + x; }
BOTH

volatile double tiny = 0x1p-60;

int main(void) { return plain(tiny) != 1 || up(tiny) == 1; }
