// Reads TAILOR_CPU, with no system call and without the C library's `getenv`.

[[gnu::weak]] extern char **__libc_stack_end;
[[gnu::weak]] const char *gnu_get_libc_version(void);

// Without a C library, there is no environment to read.
INLINE char **environment(void) {
  if (!&__environ)
    return nullptr;
  // glibc's loader runs .preinit_array and ifunc resolvers before the library sets __environ.
  // It points to the count of arguments, after which come the arguments and the environment.
  bool has_loader = gnu_get_libc_version && !&_dl_auxv && &__libc_stack_end && __libc_stack_end;
  if (__environ || !has_loader)
    return __environ;
  char **at = __libc_stack_end + 1;
  while (*at++) {
  }
  return at;
}

// What follows the prefix, or null if the text starts otherwise.
INLINE const char *after(const char *prefix, const char *text) {
  while (*prefix)
    if (*prefix++ != *text++)
      return nullptr;
  return text;
}

// The level that TAILOR_CPU names, the first level if it names none, and null if it is not set.
INLINE const struct level *find_cap(void) {
  const char *value = nullptr;
  for (char **entry = environment(); entry && *entry && !value; entry++)
    value = after("TAILOR_CPU=", *entry);
  // Whoever starts a set-ID program must not steer it.
  if (!value || !*value || auxiliary_value(AT_SECURE))
    return nullptr;

  for (uint32_t level = 1; level < __tailor_counts.levels; level++) {
    const char *rest = after(__tailor_levels[level].name, value);
    if (rest && !*rest)
      return &__tailor_levels[level];
  }
  return &__tailor_levels[0];
}
