#!/bin/sh
# MinGW's libgcc converts _Float16 wrongly for clang's code, so a baseline that would call it gets a warning.
set -e
cc='tailor-cc --target=x86_64-w64-mingw32 -O2 -Werror -c'
echo 'void narrow(_Float16 *out, float *in) { for (int i = 0; i < 99; i++) out[i] = in[i]; }' >converts.c
echo '_Float16 first(_Float16 *in) { return *in; }' >moves.c
$cc converts.c 2>said
test "$(grep -c 'converts.c:1:.* warning: .*without F16C' said)" = 1
$cc -mf16c converts.c 2>said
$cc moves.c 2>>said
test ! -s said
