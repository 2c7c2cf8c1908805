// All that CORE-MATH needs of an architecture. ../machine.c defines it, and is inlined when a
// function goes into an object. The other headers here stand in for the C library's.
#pragma once

enum {
  TAILOR_INVALID = 1,
  TAILOR_DIVBYZERO = 2,
  TAILOR_OVERFLOW = 4,
  TAILOR_UNDERFLOW = 8,
  TAILOR_INEXACT = 16,
};

// The register that holds the flags.
unsigned tailor_machine_status(void);
void tailor_machine_set_status(unsigned);

// Whether the caller may read the flags. If not, nothing is spent on keeping them exact.
[[gnu::const]] int tailor_machine_keeps_flags(void);

// Where the given flags lie in it.
[[gnu::const]] unsigned tailor_machine_flags(unsigned);

// Its bits that keep exceptions from trapping, if it has any.
[[gnu::const]] unsigned tailor_machine_masks(void);

// The mode, numbered as FLT_ROUNDS has it.
int tailor_machine_rounding(void);

[[gnu::const]] double tailor_machine_roundeven(double);

#ifndef TAILOR_MACHINE
// The C library's would set errno. For what erfc passes, the first product is exact.
static inline double tailor_ldexp(double x, int exponent) {
  long half = exponent / 2;
  return x * __builtin_bit_cast(double, (1023 + half) << 52) *
         __builtin_bit_cast(double, (1023 + exponent - half) << 52);
}
#define __builtin_ldexp tailor_ldexp

// With a payload that is no number, this would call the C library.
#define __builtin_nanf(payload) __builtin_nanf("")
#define __builtin_roundeven tailor_machine_roundeven
#define __builtin_roundevenf(x) ((float)tailor_machine_roundeven(x))
#endif
