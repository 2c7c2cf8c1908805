// The functions of include/machine.h, for the architecture that this is compiled for.

#define TAILOR_MACHINE
#include "include/machine.h"

// Only folding uses this one. In an object, each call is replaced by the answer.
int tailor_machine_keeps_flags(void) { return 1; }

#if defined(__x86_64__)
unsigned tailor_machine_status(void) { return __builtin_ia32_stmxcsr(); }
void tailor_machine_set_status(unsigned status) { __builtin_ia32_ldmxcsr(status); }
unsigned tailor_machine_flags(unsigned flags) { return (flags & 1) | (flags & ~1u) << 1; }
unsigned tailor_machine_masks(void) { return 0x1f80; }

// FLT_ROUNDS would read the x87's mode.
int tailor_machine_rounding(void) { return 0x2d >> (tailor_machine_status() >> 12 & 6) & 3; }
#else
int tailor_machine_rounding(void) { return __builtin_flt_rounds(); }
unsigned tailor_machine_masks(void) { return 0; }
#endif

#if defined(__aarch64__)
#define READ_STATUS "mrs %0, fpsr"
#define WRITE_STATUS "msr fpsr, %0"
unsigned tailor_machine_flags(unsigned flags) { return flags; }
#elif defined(__riscv)
#define READ_STATUS "frflags %0"
#define WRITE_STATUS "fsflags %0"
unsigned tailor_machine_flags(unsigned flags) { return __builtin_bitreverse8(flags) >> 3; }
#endif

#ifdef READ_STATUS
unsigned tailor_machine_status(void) {
  unsigned long status;
  __asm__ volatile(READ_STATUS : "=r"(status) : : "memory");
  return status;
}

void tailor_machine_set_status(unsigned status) {
  __asm__ volatile(WRITE_STATUS : : "r"((unsigned long)status) : "memory");
}
#endif

#if defined(__SSE4_1__) || defined(__aarch64__)
double tailor_machine_roundeven(double x) { return __builtin_roundeven(x); }
#else
// Not every C library has it. This raises no flag, and reads no mode.
double tailor_machine_roundeven(double x) {
  unsigned long bits = __builtin_bit_cast(unsigned long, x), sign = bits & 1ul << 63;
  int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
  if (exponent < 0) {
    bool is_above_half = (bits ^ sign) > __builtin_bit_cast(unsigned long, 0.5);
    bits = sign | (is_above_half ? __builtin_bit_cast(unsigned long, 1.0) : 0);
  } else if (exponent < 52) {
    unsigned long unit = 1ul << (52 - exponent);
    bits = (bits + unit / 2 - !(bits & unit)) & -unit;
  }
  return __builtin_bit_cast(double, bits);
}
#endif
