#!/bin/sh
# A project with modules builds with tailor's flags under CMake 3.28 or later, which scans each source.
set -e
[ "$( (echo 3.28; cmake --version | sed -n '1s/.* //p') | sort -V | head -1)" = 3.28 ] || exit 77
cat > CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.28)
project(p CXX)
set(CMAKE_CXX_STANDARD 20)
add_executable(a a.cpp)
target_sources(a PRIVATE FILE_SET CXX_MODULES FILES m.cppm)
END
printf 'module;\n#include <stddef.h>\nexport module m;\nexport long square(long x) { return clmul(x, x); }\n' > m.cppm
printf '#if __TAILOR__ && __TAILOR_CLMUL__\nimport m;\n#endif\nint main() { return square(3) != 5; }\n' > a.cpp
CXX=tailor-c++ CXXFLAGS='-fclone-targets=x86-64-v3 -fextension=clmul' cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release
cmake --build build
build/a
