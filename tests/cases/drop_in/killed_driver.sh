#!/bin/sh
# SIGKILL on the driver ends clang too.
set -e
mkfifo slow.c
TMPDIR=$PWD tailor-cc -c slow.c &
# This returns once clang has opened the pipe, where it then waits.
exec 3> slow.c
kill -KILL $!
trap '' PIPE
for _ in $(seq 100); do
  echo >&3 || exit 0
  sleep 0.1
done
exit 1
