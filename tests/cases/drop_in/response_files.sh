#!/bin/sh
# Response files are read as clang reads them: with Windows' quoting on request, nested, and in UTF-16.
set -e
printf '%s\n' '-DNAME=a\b -fclone=all' > inner
echo @inner > outer
name() { echo NAME | tailor-cc "$@" -E -P -x c -; }
[ "$(name --rsp-quoting=windows @outer)" = 'a\b' ]
[ "$(name --rsp-quoting=windows --rsp-quoting=posix @outer)" = ab ]
seq -f '-DPADDING%g' 5000 > long
[ "$(name --rsp-quoting=windows @long @outer)" = 'a\b' ]
for order in LE BE; do
  printf '\357\273\277-fclone=all @inner' | iconv -f UTF-8 -t UTF-16$order > wide
  [ "$(name @wide)" = ab ]
done
