#!/bin/sh
# Start-up code links where some of it is in a variable's group and some has versions, and -mno-fma keeps AVX2's text.
set -e
printf '#ifdef __AVX2__\n#define LANES 8\n#else\n#define LANES 4\n#endif\ninline int lanes() { return LANES; }\ninline int shared = lanes();\n' >lanes.h
echo '#include "lanes.h"' >first.cpp
printf '#include "lanes.h"\nstatic int own = lanes() + LANES;\nint main() { return shared + own; }\n' >main.cpp
for flags in -fuse-ld=bfd -fuse-ld=lld '-O2 -mno-fma'; do
  tailor-c++ $flags -fclone-reparse first.cpp main.cpp
  [ "$(qemu-x86_64 -cpu qemu64 ./a.out || echo $?) $(qemu-x86_64 -cpu Haswell ./a.out 2>/dev/null || echo $?)" = '12 24' ]
done
