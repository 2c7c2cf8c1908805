// Reads the environment on 64-bit Windows, from the process's own block. So it calls no library,
// and works under the loader's lock.

// The offsets of the process's block in the thread's, of its parameters, and of their environment.
enum { PROCESS_BLOCK = 0x60, PARAMETERS = 0x20, ENVIRONMENT = 0x80 };

struct reader {
  const uint16_t *at;
  bool is_within_entry;
};

INLINE bool open_environment(struct reader *reader) {
  const char *block;
  __asm__ volatile("movq %%gs:%c1, %0" : "=r"(block) : "i"(PROCESS_BLOCK));
  const char *parameters = *(const char *const *)(block + PARAMETERS);
  return parameters && (reader->at = *(const uint16_t *const *)(parameters + ENVIRONMENT));
}

INLINE void close_environment(struct reader *) {}

// An empty entry ends the environment.
INLINE int next_byte(struct reader *reader) {
  if (!*reader->at && !reader->is_within_entry)
    return -1;
  reader->is_within_entry = *reader->at;
  return *reader->at++;
}

// The case of a name does not count.
INLINE int in_name(int unit) { return unit >= 'a' && unit <= 'z' ? unit - 'a' + 'A' : unit; }

INLINE bool may_be_steered(void) { return true; }
