#!/bin/sh
# -fclone-define gives a level a project's own macro, and -fclone-native makes -march=native portable.
set -e
cat >main.c <<'C'
#include <stdio.h>
int main(void) {
#if USE_WIDE
  printf("%d\n", WIDTH);
#else
  puts("plain");
#endif
}
C
runs() { [ "$(qemu-x86_64 -cpu qemu64 ./a.out) $(qemu-x86_64 -cpu Haswell ./a.out 2>/dev/null)" = "$1" ]; }
set -- -O2 -DUSE_WIDE=0 -fclone-define=x86-64-v3:USE_WIDE '-fclone-define=avx2:WIDTH=(2 * sizeof "abc")' -Wno-format
tailor-cc -Werror -fclone-reparse "$@" main.c
runs 'plain 8'
tailor-cc -Werror -fclone-native -march=native -mtune=native "$@" main.c
runs 'plain 8'
tailor inspect --check a.out
tailor-cc -fclone-native -march=native -fno-clone-reparse "$@" main.c
runs 'plain plain'
tailor-cc -fclone-reparse -march=x86-64-v3 "$@" -E main.c | grep -q 'sizeof "abc"'
for flag in -fclone-define=avx2:A -fclone-opaque=world; do
  tailor-cc $flag -c main.c 2>&1 | grep -q -- "${flag%%=*} has no effect without -fclone-reparse"
  [ -z "$(tailor-cc $flag -fno-clone-reparse -c main.c 2>&1)" ]
done
if tailor-cc -fclone-reparse -fclone-define=x86-64-v9:A -c main.c 2>log; then exit 1; fi
grep -q "in '-fclone-define=': unknown clone target 'x86-64-v9'" log
