#!/bin/sh
# --help has clang's flags, and each one of the manual page.
set -e
tailor-cc --help > help
grep -e -fvectorize help
tailor generate man .
for flag in $(tr -d '\\' < tailor-cc.1 | grep '^\.B' | grep -o -e ' -f[a-z-]*'); do
  grep -e "$flag" help
done
