// x86: CPUID, and XCR0 for the registers that the operating system saves.

#ifdef __x86_64__
// A dispatcher's arguments stay in their registers across the call, so it needs no frame.
#define CONVENTION [[clang::preserve_all]]
#endif

#ifdef _WIN32
INLINE bool has_cpuid(void) { return true; }
#elif defined(__x86_64__)
enum { SYS_READ = 0, SYS_CLOSE = 3, SYS_OPENAT = 257, OPEN_CLOEXEC = 02000000 };

INLINE long system_call(long number, long first, long second, long third) {
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(first), "S"(second), "d"(third)
                   : "rcx", "r11", "memory");
  return number;
}

INLINE bool has_cpuid(void) { return true; }

// Only this function saves the vector registers: a kernel may have none. A `_start` in C leaves the
// stack misaligned.
CONVENTION [[gnu::noinline, gnu::force_align_arg_pointer, clang::disable_sanitizer_instrumentation]]
static unsigned long __tailor_detect_call(unsigned long (*function)(unsigned long),
                                          unsigned long key) {
  return function(key);
}
#define call_library __tailor_detect_call
#else
#define CONVENTION

enum { SYS_READ = 3, SYS_CLOSE = 6, SYS_OPENAT = 295, OPEN_CLOEXEC = 02000000 };

INLINE long system_call(long number, long first, long second, long third) {
  __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third) : "memory");
  return number;
}

// A CPU has the instruction if this flag can be changed.
INLINE bool has_cpuid(void) {
  const uint32_t id = 1u << 21, flags = __builtin_ia32_readeflags_u32();
  __builtin_ia32_writeeflags_u32(flags ^ id);
  return (__builtin_ia32_readeflags_u32() ^ flags) & id;
}

INLINE unsigned long call_library(unsigned long (*function)(unsigned long), unsigned long key) {
  return function(key);
}
#endif

#ifndef _WIN32
#include "auxv.h"
#endif

INLINE bool is_final(void) { return true; }

INLINE uint32_t cpuid(uint32_t leaf, uint32_t subleaf, uint32_t index) {
  uint32_t out[4];
  __asm__ volatile("cpuid"
                   : "=a"(out[0]), "=b"(out[1]), "=c"(out[2]), "=d"(out[3])
                   : "a"(leaf), "c"(subleaf));
  return out[index];
}

// One bit each for AVX, AVX-512, AMX and APX.
INLINE uint64_t saved_registers(void) {
  const uint32_t osxsave = 1u << 27;
  if (!(cpuid(1, 0, 2) & osxsave))
    return 0;
  uint32_t xcr0;
  __asm__ volatile("xgetbv" : "=a"(xcr0) : "c"(0) : "edx");
  return !(~xcr0 & 0x6) | !(~xcr0 & 0xe6) << 1 | !(~xcr0 & 0x60000) << 2 | !(~xcr0 & 0x80000) << 3;
}

INLINE uint64_t read_source(const uint32_t key[3]) {
  if (!has_cpuid())
    return 0;
  if (key[0] == UINT32_MAX)
    return saved_registers();
  // A leaf beyond the last of its range answers with another leaf's bits.
  return key[0] <= cpuid(key[0] & 0x80000000, 0, 0) ? cpuid(key[0], key[1], key[2]) : 0;
}
