// Whether there is a kernel to ask, for the architectures on which only the kernel knows the CPU.

enum { DT_NEEDED = 1 };

[[gnu::weak, gnu::visibility("hidden")]] extern const unsigned long _DYNAMIC[][2];

// Code without a C library may be firmware or a kernel, where a system call would trap. An ifunc
// resolver may not see the library's symbols yet, but then the program names shared libraries.
INLINE bool is_under_linux(void) {
  if (&__environ)
    return true;
  for (auto entry = &_DYNAMIC[0]; entry && (*entry)[0]; entry++)
    if ((*entry)[0] == DT_NEEDED)
      return true;
  return false;
}

// What is found out before the library's symbols show may be too little, so it is not kept.
INLINE bool is_final(void) { return &__environ; }

INLINE unsigned long call_library(unsigned long (*function)(unsigned long), unsigned long key) {
  return function(key);
}
