// Reads the environment on Linux, without the C library's `getenv`.

[[gnu::weak]] extern const char *program_invocation_name;

// The dynamic loader runs .preinit_array and ifunc resolvers before glibc sets this and __environ.
INLINE bool is_before_library(void) {
  return &program_invocation_name && (!program_invocation_name || !*program_invocation_name);
}

struct reader {
  char **entries;
  const char *at;
  long file;
};

INLINE bool open_environment(struct reader *reader) {
  // A program may have no C library, or have cleared its environment and entered a sandbox.
  if (!&__environ || (!__environ && !is_before_library()))
    return false;
  if (!(reader->entries = __environ))
    reader->file = system_call(SYS_OPENAT, -100, (long)"/proc/self/environ", OPEN_CLOEXEC);
  return true;
}

INLINE void close_environment(struct reader *reader) {
  if (!reader->entries && reader->file >= 0)
    system_call(SYS_CLOSE, reader->file, 0, 0);
}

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

INLINE int in_name(int byte) { return byte; }

// Whoever starts a set-ID program must not steer it.
INLINE bool may_be_steered(void) { return !auxiliary_value(AT_SECURE); }
