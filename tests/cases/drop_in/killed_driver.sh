#!/bin/sh
# SIGKILL on the driver ends clang too, and the compiles that clang has started.
set -e
trap '' PIPE
reader_ends() {
  for _ in $(seq 100); do
    echo >&3 || return 0
    sleep 0.1
  done
  return 1
}
mkfifo slow.c
for flags in -c '-o program'; do
  TMPDIR=$PWD tailor-cc $flags slow.c &
  # This returns once clang has opened the pipe, where it then waits.
  exec 3> slow.c
  kill -KILL $!
  reader_ends
  exec 3>&-
done
