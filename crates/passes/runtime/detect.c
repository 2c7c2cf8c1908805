// Finds out what the CPU can do. Every object that dispatches carries this code, and the linker
// keeps one copy of most of it. It may run before the C library is ready, with none at all, or in
// a sandbox. Threads that race through it store the same values.
//
// The tables, and the layout of the state, come from crates/model/src/arch.

#include <stdint.h>

#define INLINE [[gnu::always_inline]] static inline

// An initializer may become a call of memset or memcpy.
#define CLEAR(object) __builtin_memset_inline(&(object), 0, sizeof(object))

enum { STATE_WORDS = 4, READY = 1, FIRST_FEATURE_BIT = 8, MAX_SOURCES = 16 };

struct source {
  uint32_t key[3];
};

struct probe {
  uint8_t source, bit, gate;
};

// A level or a feature, with the low half of its name's FNV-1a hash. The levels come first.
struct name {
  uint32_t features[STATE_WORDS];
  uint32_t hash;
};

extern const struct {
  uint32_t sources, probes, levels;
} __tailor_counts;
extern const struct source __tailor_sources[];
extern const struct probe __tailor_probes[];
extern const struct name __tailor_names[];

uint32_t __tailor_state[STATE_WORDS];

#ifndef _WIN32
// glibc and musl both define this.
[[gnu::weak]] extern char **__environ;
#endif

// Each architecture gives read_source, is_final, call_library, system_call and its numbers, and
// CONVENTION.
#if defined(__x86_64__) || defined(__i386__)
#include "x86.h"
#elif defined(__aarch64__)
#include "aarch64.h"
#elif defined(__riscv)
#include "riscv.h"
#endif

// Each system gives a reader of its environment.
#ifdef _WIN32
#include "windows.h"
#else
#include "linux.h"
#endif

#include "cap.h"

#define ENTRY CONVENTION [[gnu::noinline, clang::disable_sanitizer_instrumentation]]

INLINE void read_sources(uint64_t sources[MAX_SOURCES]) {
  for (uint32_t i = 0; i < __tailor_counts.sources; i++)
    sources[i] = read_source(__tailor_sources[i].key);
}

// Fills in a state, and returns its first word.
ENTRY [[gnu::used, gnu::retain]] uint32_t __tailor_detect(uint32_t *shared) {
#ifdef READS_AT_START
  static uint64_t sources[MAX_SOURCES];
  static uint32_t has_read;
  if (!__atomic_load_n(&has_read, __ATOMIC_ACQUIRE)) {
    read_sources(sources);
    __atomic_store_n(&has_read, is_final(), __ATOMIC_RELEASE);
  }
  if (!shared)
    return 0;
#else
  uint64_t sources[MAX_SOURCES];
  read_sources(sources);
#endif

  uint32_t state[STATE_WORDS], cap[STATE_WORDS];
  CLEAR(state), CLEAR(cap);
  state[0] = READY;
  bool is_capped = read_cap(cap);
  for (uint32_t i = 0; i < __tailor_counts.probes; i++) {
    struct probe probe = __tailor_probes[i];
    uint32_t word = (FIRST_FEATURE_BIT + i) / 32, bit = 1u << (FIRST_FEATURE_BIT + i) % 32;
    if ((sources[probe.source] >> probe.bit & 1) && (sources[0] & probe.gate) == probe.gate)
      state[word] |= is_capped ? cap[word] & bit : bit;
  }

  for (uint32_t level = 1; level < __tailor_counts.levels; level++) {
    uint32_t missing = 0;
    for (int word = 0; word < STATE_WORDS; word++)
      missing |= __tailor_names[level].features[word] & ~state[word];
    state[0] |= (uint32_t)!missing << level;
  }

  // The first word holds READY, so it goes last.
  for (int word = STATE_WORDS - 1; word >= !is_final(); word--)
    __atomic_store_n(&shared[word], state[word], __ATOMIC_RELEASE);
  return state[0];
}

// The copy of that function which the linker keeps. src/queries/runtime.rs says how it is found.
// It is declared as data, because a sanitizer renames the functions that it meets.
[[gnu::weak, gnu::visibility("hidden")]] extern const char __tailor_kept[];

INLINE uint32_t detect(uint32_t *shared) {
  auto kept = (typeof(&__tailor_detect))(uintptr_t)__tailor_kept;
  return kept ? kept(shared) : 0;
}

// What a dispatcher calls while the state is empty.
ENTRY uint32_t __tailor_ask(void) { return detect(__tailor_state); }

#ifdef READS_AT_START
ENTRY void __tailor_start(void) { detect(nullptr); }
#endif
