#!/bin/sh
# Every way to consult a feature's macro has the file parsed again.
set -e
for test in 'if __AVX2__' 'if defined(__AVX2__)' 'if ALIAS' 'if JOIN(__AV, X2__)' 'if 0\n#elifdef __AVX2__' \
  'if __has_builtin(__builtin_ia32_pmaddwd256)' 'if HAS_FROM_SYSTEM'; do
  mkdir -p system
  printf '#ifdef __FMA__\n#define HAS_FROM_SYSTEM 1\n#endif\n' >system/library.h
  case $test in *SYSTEM) echo '#include <library.h>' ;; esac >main.c
  printf '#define JOIN(a, b) a##b\n#%b\n#define R 8\n#else\n#define R 4\n#endif\nint main(void) { return R; }\n' "$test" >>main.c
  tailor-cc -w -O2 -fclone-reparse -isystem system -DALIAS=__AVX2__ main.c
  [ "$(qemu-x86_64 -cpu qemu64 ./a.out || echo $?) $(qemu-x86_64 -cpu Haswell ./a.out 2>/dev/null || echo $?)" = '4 8' ]
done
