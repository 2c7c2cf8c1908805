#!/bin/sh
# A marked inline function that two files define is counted once for each call.
set -e
echo '__attribute__((clone)) inline int twice(int a) { return __builtin_cpu_supports("avx2") ? a + a : 2 * a; }' >twice.h
printf '#include "twice.h"\nint other(int a) { return twice(a); }\n' >other.cpp
printf '#include "twice.h"\nint other(int);\nint main() { return twice(0) + twice(0) + other(0); }\n' >main.cpp
tailor-c++ -O2 -fprofile-instr-generate main.cpp other.cpp -o program
LLVM_PROFILE_FILE=raw ./program
llvm-profdata merge raw -o merged
llvm-profdata show --function=twice merged | grep 'Function count: 3$'
