// Reads Linux's auxiliary vector.

enum { AT_HWCAP = 16, AT_SECURE = 23, EACCES = 13 };

// A static link leaves the function out unless something else needs it, but has glibc's variable.
[[gnu::weak]] unsigned long getauxval(unsigned long key);
[[gnu::weak]] extern const unsigned long *_dl_auxv;

INLINE unsigned long auxiliary_value(unsigned long key) {
  if (&_dl_auxv && _dl_auxv) {
    const unsigned long *pair = _dl_auxv;
    while (pair[0] && pair[0] != key)
      pair += 2;
    return pair[0] ? pair[1] : 0;
  }
  // An ifunc resolver may run before the PLT works, so the call must go through the address.
  auto library = &getauxval;
  __asm__("" : "+r"(library));
  if (library)
    return call_library(library, key);

  long file = system_call(SYS_OPENAT, -100, (long)"/proc/self/auxv", OPEN_CLOEXEC);
  // A set-ID program may not read its own files there.
  if (file < 0)
    return key == AT_SECURE && file == -EACCES;
  unsigned long pair[2];
  CLEAR(pair);
  while (pair[0] != key && system_call(SYS_READ, file, (long)pair, sizeof pair) == sizeof pair) {
  }
  system_call(SYS_CLOSE, file, 0, 0);
  return pair[0] == key ? pair[1] : 0;
}
