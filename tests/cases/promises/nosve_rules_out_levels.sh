#!/bin/sh
# +noFEATURE rules out the levels that hold the feature, as -mno-avx512f does on x86.
set -e
echo '__attribute__((clone)) void f(long *restrict a, long *b, int n) { while (n--) a[n] *= b[n]; }' > a.c
clones() { tailor-cc --target=aarch64-linux-gnu -O2 -fclone=all -S a.c "$@" -o - | sed -n 's/^f\.aarch64_\(.*\):.*/\1/p' | sort | xargs; }
[ "$(clones -march=armv8-a)" = 'dotprod sve sve2' ]
[ "$(clones -march=armv8-a+nosve+crc)" = dotprod ]
[ "$(clones -mcpu=cortex-a53+nosve2)" = 'dotprod sve' ]
[ "$(clones -march=armv8-a+nofp16)" = '' ]
[ "$(clones -march=armv8-a+nosve -march=armv8-a)" = 'dotprod sve sve2' ]

# What turns the feature on again still does.
tailor-cc --target=aarch64-linux-gnu -march=armv8-a+nosve+sve2 -dM -E a.c | grep -w __ARM_FEATURE_SVE
echo '__attribute__((target("sve2"))) long lanes(void) { return __builtin_sve_svcntb_pat(31); }' > own.c
tailor-cc --target=aarch64-linux-gnu -march=armv8-a+nofp16+nosve -O2 -c own.c
