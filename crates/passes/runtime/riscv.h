// RISC-V: riscv_hwprobe tells the extensions, and the auxiliary vector whether vectors are on.

#define CONVENTION

enum { SYS_OPENAT = 56, SYS_CLOSE = 57, SYS_READ = 63, SYS_HWPROBE = 258, OPEN_CLOEXEC = 02000000 };

INLINE long system_call(long number, long first, long second, long third) {
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = first;
  register long a1 __asm__("a1") = second, a2 __asm__("a2") = third;
  register long a3 __asm__("a3") = 0, a4 __asm__("a4") = 0;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2), "r"(a3), "r"(a4) : "memory");
  return a0;
}

#include "system.h"

#include "auxv.h"

// A sandbox may forbid the system call, so a constructor makes it before the program enters one.
#define READS_AT_START

INLINE uint64_t read_source(const uint32_t key[3]) {
  if (!is_under_linux())
    return 0;
  if (key[0] == UINT32_MAX)
    return auxiliary_value(AT_HWCAP) >> ('V' - 'A') & 1;
  // With no set of CPUs, the answer holds for all. A kernel before Linux 6.4 gives none.
  uint64_t pair[2] = {key[0], 0};
  return system_call(SYS_HWPROBE, (long)pair, 1, 0) == 0 ? pair[1] : 0;
}
