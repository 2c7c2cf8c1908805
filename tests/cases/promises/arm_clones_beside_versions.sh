#!/bin/sh
# Clones of the default version rank below every target_version, and the build says so.
set -e
version='__attribute__((target_version("dotprod"))) int f(void) { return 1; }'
clones='__attribute__((target_clones("sve2", "default"))) int f(void) { return 2; }'
printf '%s\n' "$version" "$clones" >a.c
tailor-cc --target=aarch64-linux-gnu -O2 -Werror -c a.c 2>said
grep 'a.c:2:.*warning: .*target_clones run only' said
