// Reads TAILOR_CPU. A reader gives the environment as one stream, with a zero after each entry.

enum : uint32_t { HASH_START = 0x84222325, HASH_FACTOR = 0x1b3 };

// Moves past the variable's name, and says whether it is there.
INLINE bool find_variable(struct reader *reader) {
  const char name[] = "TAILOR_CPU=";
  // How much of this entry has been read, or -1 once it differs from the name.
  int matched = 0;
  for (int byte; matched < (int)sizeof name - 1;) {
    if ((byte = next_byte(reader)) < 0)
      return false;
    matched = !byte ? 0 : matched >= 0 && in_name(byte) == name[matched] ? matched + 1 : -1;
  }
  return true;
}

// Adds the features that the variable leaves visible, and says whether it is set.
INLINE bool read_cap(uint32_t visible[STATE_WORDS]) {
  struct reader reader;
  CLEAR(reader);
  if (!open_environment(&reader))
    return false;
  bool is_set = false;
  uint32_t hash = HASH_START;
  for (int byte = find_variable(&reader); byte > 0;) {
    byte = next_byte(&reader);
    is_set |= byte > 0;
    if (byte > 0 && byte != '+') {
      hash = (hash ^ byte) * HASH_FACTOR;
      continue;
    }
    for (uint32_t i = 0; i < __tailor_counts.levels + __tailor_counts.probes; i++)
      for (int word = 0; word < STATE_WORDS && (!i || __tailor_names[i].hash == hash); word++)
        visible[word] |= __tailor_names[i].features[word];
    hash = HASH_START;
  }
  close_environment(&reader);
  return is_set && may_be_steered();
}
