#!/bin/sh
# The scanner and clang-tidy can read commands that hold tailor's flags, and they see a pack's builtins.
set -e
mkdir build
tailor ext new 'build/my pack'
printf '#ifdef __TAILOR__\n#include "ours.h"\n#endif\nlong f(long x) { return clmul(x, count_ones(x)); }\n' > build/a.c
touch build/ours.h
echo -fhotspot=f > build/flags
cat > build/compile_commands.json <<END
[{"directory": "$PWD/build", "file": "a.c",
  "command": "ccache tailor-cc -fclone=all @flags -fextension=clmul '-fextension=./my pack' -c a.c -o a.o"}]
END
tailor-clang-scan-deps -compilation-database=build/compile_commands.json | grep ours.h
(cd build; tailor-clang-scan-deps -- tailor-cc -fclone=all -c a.c -o a.o) | grep ours.h
tailor compile-commands build > compile_commands.json
clang-tidy -p . --checks='bugprone-*' build/a.c

echo '[{"directory": "/", "command": "tailor-cc -fclone=al"}]' > bad.json
tailor compile-commands bad.json 2>&1 | grep "bad.json: entry 1: invalid value 'al'"
