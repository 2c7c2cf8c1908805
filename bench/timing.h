// What the programs that time themselves share.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <time.h>

static inline double now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

// The best of some batches, in nanoseconds for each run of the statement.
#define BEST_NS(batches, runs, statement)                                                          \
  ({                                                                                               \
    double best_ = 1e300;                                                                          \
    for (int batch_ = 0; batch_ < (batches); batch_++) {                                           \
      double start_ = now_ns();                                                                    \
      for (int run_ = 0; run_ < (runs); run_++)                                                    \
        statement;                                                                                 \
      double time_ = (now_ns() - start_) / (runs);                                                 \
      best_ = time_ < best_ ? time_ : best_;                                                       \
    }                                                                                              \
    best_;                                                                                         \
  })

static inline uint64_t checksum(const void *bytes, size_t size) {
  uint64_t sum = 0;
  for (size_t i = 0; i < size; i++)
    sum = (sum ^ ((const unsigned char *)bytes)[i]) * 1099511628211ULL + 1;
  return sum;
}

static inline void report(const char *name, double ns, uint64_t sum) {
  printf("%s %.4f %016llx\n", name, ns, (unsigned long long)sum);
}
