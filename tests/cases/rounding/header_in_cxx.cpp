// <tailor/rounding.h> works in C++ too, from the oldest standard on.
// FLAGS: -O2 -std=c++98 -Wall -Wextra -Wpedantic -Werror -lm
// FLAGS: -O3 -std=c++23 -lm
#include "header.c"
