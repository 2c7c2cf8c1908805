// LLVM would rewrite or fold these calls with another result. Each expected value is MPFR's.
// FLAGS: -O2 -fcorrect-libm
// FLAGS: -O0 -fcorrect-libm
// FLAGS: -O2 -fcorrect-libm -fno-math-errno
// FLAGS: -O2 -fcorrect-libm -fno-builtin
// FLAGS: -O2 -fcorrect-libm -ffp-model=strict
// FLAGS: -O2 -fcorrect-libm -fclone-reparse
// FLAGS: -O2 -fcorrect-libm -flto -fsanitize=cfi -fvisibility=hidden -fuse-ld=lld
// FLAGS: -O2 -fcorrect-libm -flto=thin -fsanitize=cfi -fvisibility=hidden -fuse-ld=lld
// FLAGS: -O2 -fcorrect-libm -fsanitize=kcfi
// LEVELS: all
#include <cmath>

#ifdef __AVX2__
int level = 0;
#else
int level;
#endif

typedef double Three __attribute__((ext_vector_type(3)));

constexpr double HARD = 0x1.452e4fef53634p-2, ITS_SINE = 0x1.3fbe33871e067p-2;
volatile double hard = HARD, exponent = 0x1.5555555555555p+6;
double (*volatile sine)(double) = sin;

int main() {
  double s, c;
  sincos(hard, &s, &c);
  Three three = __builtin_elementwise_sin(Three{0, 1, hard});
  return std::sin(HARD) != ITS_SINE || std::sin(hard) != ITS_SINE || sine(hard) != ITS_SINE ||
         s != ITS_SINE || c != std::cos(HARD) || three.z != ITS_SINE || three.x != 0 ||
         std::pow(8, exponent) != 0x1.fffffffffffa7p+255 || std::pow(hard, 2) != HARD * HARD || level;
}
