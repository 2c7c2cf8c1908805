// Reads Linux's auxiliary vector.

enum { AT_HWCAP = 16 };

[[gnu::weak]] extern char **__environ;
[[gnu::weak]] unsigned long getauxval(unsigned long key);

// Code without a C library may be firmware or a kernel, where a system call would trap.
INLINE bool is_under_linux(void) { return &__environ; }

INLINE uint64_t auxiliary_value(uint64_t key) {
  if (getauxval)
    return getauxval(key);
  // A static link leaves that function out unless something else needs it.
  long file = system_call(SYS_OPENAT, -100, (long)"/proc/self/auxv", OPEN_CLOEXEC);
  if (file < 0)
    return 0;
  uint64_t pair[2] = {};
  while (pair[0] != key && system_call(SYS_READ, file, (long)pair, sizeof pair) == sizeof pair) {
  }
  system_call(SYS_CLOSE, file, 0, 0);
  return pair[0] == key ? pair[1] : 0;
}
