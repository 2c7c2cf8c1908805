#include <stdint.h>

#define PRIu64 ""
#define PRIx64 ""
#define PRId64 ""
