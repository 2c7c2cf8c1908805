// Reads TAILOR_CPU without the C library's `getenv`.

[[gnu::weak]] extern const char *program_invocation_name;

// The dynamic loader runs .preinit_array and ifunc resolvers before glibc sets this and __environ.
INLINE bool is_before_library(void) {
  return &program_invocation_name && (!program_invocation_name || !*program_invocation_name);
}

// The environment as one stream of bytes, with a zero after each entry.
struct reader {
  char **entries;
  const char *at;
  long file;
};

INLINE int next_byte(struct reader *reader) {
  if (!reader->entries) {
    unsigned char byte = 0;
    return system_call(SYS_READ, reader->file, (long)&byte, 1) == 1 ? byte : -1;
  }
  if (!reader->at && !(reader->at = *reader->entries++))
    return -1;
  unsigned char byte = *reader->at++;
  if (!byte)
    reader->at = nullptr;
  return byte;
}

// Copies the variable's value, cut to fit, and returns its whole length.
INLINE int read_variable(struct reader *reader, char value[LEVEL_NAME_SIZE]) {
  const char name[] = "TAILOR_CPU=";
  const int name_size = sizeof name - 1;
  // How much of this entry has been read, or -1 once it differs from the name.
  int matched = 0;
  for (int byte; (byte = next_byte(reader)) > 0 || (byte == 0 && matched < name_size);) {
    if (!byte)
      matched = 0;
    else if (matched < name_size)
      matched = matched >= 0 && byte == name[matched] ? matched + 1 : -1;
    else if (matched++ - name_size < LEVEL_NAME_SIZE)
      value[matched - 1 - name_size] = (char)byte;
  }
  return matched < name_size ? 0 : matched - name_size;
}

// The level that TAILOR_CPU names, the first level if it names none, and null if it is not set.
INLINE const struct level *find_cap(void) {
  // A program may have no C library, or have cleared its environment and entered a sandbox.
  if (!&__environ || (!__environ && !is_before_library()))
    return nullptr;
  struct reader reader = {.entries = __environ};
  if (!reader.entries)
    reader.file = system_call(SYS_OPENAT, -100, (long)"/proc/self/environ", OPEN_CLOEXEC);
  char value[LEVEL_NAME_SIZE];
  int size = read_variable(&reader, value);
  if (!reader.entries && reader.file >= 0)
    system_call(SYS_CLOSE, reader.file, 0, 0);
  // Whoever starts a set-ID program must not steer it.
  if (!size || auxiliary_value(AT_SECURE))
    return nullptr;

  for (uint32_t level = 1; level < __tailor_counts.levels && size < LEVEL_NAME_SIZE; level++) {
    const char *name = __tailor_levels[level].name;
    int same = 0;
    while (same < size && name[same] == value[same])
      same++;
    if (same == size && !name[size])
      return &__tailor_levels[level];
  }
  return &__tailor_levels[0];
}
