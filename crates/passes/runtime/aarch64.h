// AArch64: the kernel lists, in the auxiliary vector, the features that it lets a program use.

#define CONVENTION

enum { SYS_OPENAT = 56, SYS_CLOSE = 57, SYS_READ = 63, OPEN_CLOEXEC = 02000000 };

INLINE long system_call(long number, long first, long second, long third) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
  register long x1 __asm__("x1") = second, x2 __asm__("x2") = third;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}

#include "system.h"

#include "auxv.h"

INLINE uint64_t read_source(const uint32_t key[3]) {
  return is_under_linux() ? auxiliary_value(key[0]) : 0;
}
