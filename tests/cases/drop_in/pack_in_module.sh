#!/bin/sh
# Builtins serve in every kind of module unit, in importers, and with a precompiled header.
set -e
tailor ext new p
cxx='tailor-c++ -std=c++20 -O1 -Wall -Wextra -pedantic -Werror -fextension=clmul -fextension=./p -fprebuilt-module-path=.'
printf '// First.\nexport module m;\nexport inline long square(long x) { return clmul(x, x); }\nexport long ones(long);\n' > m.cppm
printf 'module;\n#include <stddef.h>\nmodule m;\nlong ones(long module) { return count_ones(size_t(module)); }\n' > body.cpp
echo 'import m; int main() { return square(3) != 5 || ones(7) != 3 || clmul(2, 2) != 4; }' > main.cpp
$cxx --precompile m.cppm -o m.pcm
$cxx -c body.cpp
$cxx main.cpp m.pcm body.o
./a.out
$cxx -E body.cpp -o text.ii
$cxx -Wno-gnu-line-marker -Wno-unused-command-line-argument -c text.ii
$cxx -c body.cpp main.cpp 2>&1 | grep 'module unit body.cpp cannot be compiled in one command with main.cpp'

echo 'inline long twice(long x) { return clmul(x, 2) + count_ones(0ul); }' > early.hpp
echo 'int main() { return twice(3) != 6 || count_ones(3ul) != 2; }' > late.cpp
$cxx early.hpp -o early.pch
$cxx -include-pch early.pch late.cpp
./a.out
