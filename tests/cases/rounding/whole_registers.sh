#!/bin/sh
# At x86-64-v4 a directed loop fills the 512-bit registers that its instructions need anyway.
set -e
cat >a.c <<'C'
#include <tailor/rounding.h>
void thirds(double *restrict out, const double *in) {
  for (int i = 0; i < 1024; i++) out[i] = tailor_div_up(in[i], 3.0);
}
C
tailor-cc -O2 -fclone-targets=x86-64-v4 -S a.c
grep -q 'vmovupd.*zmm' a.s
tailor-cc -O2 -fclone-targets=x86-64-v4 -mprefer-vector-width=256 -S a.c
if grep 'vmovupd.*zmm' a.s; then exit 1; fi
