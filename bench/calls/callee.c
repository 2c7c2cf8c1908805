#include "../marked.h"

MARKED long next(long x) { return x + 1; }
