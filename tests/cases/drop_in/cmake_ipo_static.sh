#!/bin/sh
# CMake finds an archiver and a ranlib for a static library under interprocedural optimization.
set -e
cat > CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(p C)
add_library(l STATIC l.c)
add_executable(a a.c)
target_link_libraries(a l)
END
echo 'int one(void) { return 1; }' > l.c
echo 'int one(void); int main(void) { return one() - 1; }' > a.c
CC=tailor-cc cmake -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
cmake --build build
build/a
