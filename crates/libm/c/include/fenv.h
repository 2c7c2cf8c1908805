#pragma once

#include "machine.h"

#define FE_INVALID TAILOR_INVALID
#define FE_DIVBYZERO TAILOR_DIVBYZERO
#define FE_OVERFLOW TAILOR_OVERFLOW
#define FE_UNDERFLOW TAILOR_UNDERFLOW
#define FE_INEXACT TAILOR_INEXACT
#define FE_ALL_EXCEPT 31

#define FE_TOWARDZERO 0
#define FE_TONEAREST 1
#define FE_UPWARD 2
#define FE_DOWNWARD 3

typedef unsigned fexcept_t, fenv_t;

#define INLINE [[gnu::always_inline]] static inline

INLINE int fegetround(void) { return tailor_machine_rounding(); }

INLINE int fetestexcept(int flag) {
  return tailor_machine_status() & tailor_machine_flags(flag) ? flag : 0;
}

INLINE void fegetexceptflag(fexcept_t *saved, int) {
  *saved = tailor_machine_keeps_flags() ? tailor_machine_status() : 0;
}

INLINE void put_flags(unsigned status, int flags) {
  unsigned chosen = tailor_machine_flags(flags);
  tailor_machine_set_status((tailor_machine_status() & ~chosen) | (status & chosen));
}

INLINE void fesetexceptflag(const fexcept_t *saved, int flags) {
  if (tailor_machine_keeps_flags())
    put_flags(*saved, flags);
}

INLINE void feclearexcept(int flags) { put_flags(0, flags); }

// By arithmetic, so that it traps where that is unmasked.
INLINE void feraiseexcept(int flag) {
  volatile double dividend = flag == FE_INVALID ? 0 : 0x1p-1000;
  volatile double divisor = flag == FE_UNDERFLOW ? 0x1p1000 : 0;
  dividend /= divisor;
}

INLINE void feholdexcept(fenv_t *saved) {
  *saved = tailor_machine_status();
  tailor_machine_set_status((*saved & ~tailor_machine_flags(FE_ALL_EXCEPT)) |
                            tailor_machine_masks());
}

INLINE void feupdateenv(const fenv_t *saved) {
  tailor_machine_set_status(*saved |
                            (tailor_machine_status() & tailor_machine_flags(FE_ALL_EXCEPT)));
}

#undef INLINE
