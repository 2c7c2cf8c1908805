// RISC-V: riscv_hwprobe tells the extensions, and the auxiliary vector whether vectors are on.

#define CONVENTION

enum { SYS_OPENAT = 56, SYS_CLOSE = 57, SYS_READ = 63, SYS_HWPROBE = 258, OPEN_CLOEXEC = 02000000 };

INLINE long system_call(long number, long first, long second, long third) {
  // The program may have reserved any register, so each gets its value back.
  long result;
  __asm__ volatile("addi sp, sp, -80;"
                   "sd %1, 0(sp); sd %2, 8(sp); sd %3, 16(sp); sd %4, 24(sp);"
                   "sd a0, 32(sp); sd a1, 40(sp); sd a2, 48(sp);"
                   "sd a3, 56(sp); sd a4, 64(sp); sd a7, 72(sp);"
                   "ld a7, 0(sp); ld a0, 8(sp); ld a1, 16(sp); ld a2, 24(sp); li a3, 0; li a4, 0;"
                   "ecall; sd a0, 0(sp);"
                   "ld a0, 32(sp); ld a1, 40(sp); ld a2, 48(sp);"
                   "ld a3, 56(sp); ld a4, 64(sp); ld a7, 72(sp);"
                   "ld %0, 0(sp); addi sp, sp, 80"
                   : "=r"(result)
                   : "r"(number), "r"(first), "r"(second), "r"(third)
                   : "memory");
  return result;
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
  uint64_t pair[2];
  pair[0] = key[0], pair[1] = 0;
  return system_call(SYS_HWPROBE, (long)pair, 1, 0) == 0 ? pair[1] : 0;
}
