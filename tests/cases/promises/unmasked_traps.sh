#!/bin/sh
# A file that unmasks traps gets one warning while clones may add some, and a configure probe none.
set -e
cat > a.c <<'C'
#define _GNU_SOURCE
#include <fenv.h>
#ifdef PRAGMA
#pragma STDC FENV_ACCESS ON
#endif
void first(void) { feenableexcept(FE_INVALID); }
void second(void) { feenableexcept(FE_DIVBYZERO); }
C
tailor-cc -O2 -Werror -c a.c 2> said
grep "a.c:6:20: warning: 'feenableexcept'.*-ftrapping-math" said
[ "$(grep -c warning: said)" = 1 ]
quiet() {
    tailor-cc -O2 -c "$@" 2> said
    [ ! -s said ]
}
for flag in -w -O1 -fno-clone -ftrapping-math -ffp-exception-behavior=maytrap -DPRAGMA -Wno-fenv-access; do
    quiet a.c $flag
done
echo 'char feenableexcept(); int main(void) { return feenableexcept(); }' > autoconf.c
quiet autoconf.c
printf '#include <fenv.h>\nint main(int n, char **v) { return ((int *)&feenableexcept)[n]; }\n' > cmake.c
quiet cmake.c -D_GNU_SOURCE
