// A clone that calls a clone of an inline function survives the linker taking another file's copy.
// FLAGS: -O2
// CPUS: qemu64 Haswell
// BUILD: clang++ -O2 -c first.cpp -o $T/first.o && tailor-c++ -O2 -Wl,--gc-sections $T/first.o second.cpp -o $T/a.out
// ASM-MUST: call\w*\s+_Z4onesi\.x86_64_v3
#include "shared.h"
volatile int count = 40;
int once(const int *cells) { return total(cells, count) + ones(count) - 2; }
