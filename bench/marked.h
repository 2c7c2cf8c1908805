// How a careful programmer marks a function for clang and GCC, which clone nothing unasked.
#pragma once

#ifdef HAND_MARKED
#define MARKED                                                                                     \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "arch=x86-64-v2", "default")))
#else
#define MARKED
#endif
