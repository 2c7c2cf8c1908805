#!/bin/sh
# A test in a precompiled header counts, and the other levels read the header's source.
set -e
printf '#pragma once\n#ifdef __AVX2__\nenum { lanes = 8 };\n#else\nenum { lanes = 4 };\n#endif\n' >all.h
echo 'int main(void) { return lanes; }' >main.c
tailor-cc -O2 -fclone-reparse -x c-header all.h -o all.h.pch
for use in '-include all.h' '-include-pch all.h.pch' '-Xclang -include-pch -Xclang all.h.pch -Xclang -include -Xclang all.h'; do
  tailor-cc -O2 -fclone-reparse $use main.c
  [ "$(qemu-x86_64 -cpu qemu64 ./a.out || echo $?) $(qemu-x86_64 -cpu Haswell ./a.out 2>/dev/null || echo $?)" = '4 8' ]
done
