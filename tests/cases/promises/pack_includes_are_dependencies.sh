#!/bin/sh
# ccache and dependency files see the files that a pack's source includes, however it names them.
set -e
tailor ext new p
mkdir p/sub
printf '#define NEXT "sub/next.h"\n#include NEXT\n' > p/first.h
echo '#include "bias.h"' > p/sub/next.h
printf '#include "first.h"\nunsigned long count_ones(unsigned long x) { return x + BIAS; }\n' > p/portable.c
echo 'int main(int n, char **v) { return count_ones((unsigned long)n); }' > a.c
export CCACHE_DIR="$PWD/cache" CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime
for bias in 0 5; do
  echo "#define BIAS $bias" > p/bias.h
  ccache tailor-cc -fextension=./p -c a.c -o cached.o
  tailor-cc -fextension=./p -MD -c a.c -o fresh.o
  cmp cached.o fresh.o
done
grep p/bias.h fresh.d
