#!/bin/sh
# `tailor profile` that is interrupted leaves no counting build, no files and no running command.
set -e
echo 'int main(void) { return 0; }' > main.c
mkdir scratch
export TMPDIR="$PWD/scratch"
build='$CC -O2 -c main.c && $CC main.o -o program'
for signal in '130 -INT 0' '143 -TERM $PPID' '129 -HUP $PPID'; do
  status=0
  env --default-signal setsid -w tailor profile --build "$build" \
    --train "./program; sh -c 'echo \$\$ > child; kill \$@; exec sleep 99' - ${signal#* }; true" || status=$?
  [ $status = "${signal%% *}" ]
  [ "$(ls . scratch | xargs)" = '.: child main.c scratch scratch:' ]
  if grep '^State:.[^Z]' "/proc/$(cat child)/status"; then exit 1; fi
done
nohup tailor profile --build "$build" --train './program; kill -HUP $PPID'
