#!/bin/sh
# A recorded command line does not depend on who builds the object, and holds tailor's flags.
set -e
echo 'int one(void) { return 1; }' > a.c
for flag in -grecord-gcc-switches -frecord-command-line; do
  for user in first second; do
    XDG_CACHE_HOME="$PWD/$user" tailor-cc -O2 -g $flag -fclone=all '-DA=b c' -c a.c
    mv a.o $user.o
  done
  cmp first.o second.o
  grep -F "tailor-cc -O2 -g $flag -fclone=all -DA=b\\ c -c a.c" first.o
done
tailor-cc -g -grecord-command-line -gno-record-gcc-switches -fclone=all -c a.c
! grep -e record-command-line a.o
