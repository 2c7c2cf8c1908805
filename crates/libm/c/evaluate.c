// Runs a scalar function inside the compiler. FUNCTIONS lists them all.

#include <fenv.h>
#include <stddef.h>
#include <stdint.h>

#pragma STDC FENV_ACCESS ON

typedef uint32_t float_bits;
typedef uint64_t double_bits;

#define OPERAND(type, index) __builtin_bit_cast(type, (type##_bits)operands[index])
#define TYPES_1(type) type
#define TYPES_2(type) type, type
#define OPERANDS_1(type) OPERAND(type, 0)
#define OPERANDS_2(type) OPERAND(type, 0), OPERAND(type, 1)

#define FUNCTION(name, type, count)                                                                \
  type cr_##name(TYPES_##count(type));                                                             \
  static uint64_t call_##name(const uint64_t *operands) {                                          \
    return __builtin_bit_cast(type##_bits, cr_##name(OPERANDS_##count(type)));                     \
  }
FUNCTIONS
#undef FUNCTION

#define FUNCTION(name, type, count) call_##name,
static uint64_t (*const CALLS[])(const uint64_t *) = {FUNCTIONS};

// `mode` is numbered as FLT_ROUNDS has it.
uint64_t tailor_evaluate(size_t index, uint8_t mode, const uint64_t *operands, bool *raises) {
  static const int MODES[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  fenv_t compilers;
  fegetenv(&compilers);
  fesetenv(FE_DFL_ENV);
  fesetround(MODES[mode]);
  uint64_t result = CALLS[index](operands);
  *raises = fetestexcept(FE_ALL_EXCEPT);
  fesetenv(&compilers);
  return result;
}
