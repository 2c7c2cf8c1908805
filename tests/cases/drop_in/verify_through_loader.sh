#!/bin/sh
# A program that is started through the dynamic loader does not count as having run on the oldest CPU.
set -e
echo 'int main(void) { return 0; }' >a.c
tailor-cc a.c -o first
cp first second
tailor verify -- sh -c './first; /lib64/ld-linux-x86-64.so.2 ./second' >report
grep '^oldest CPU.*not run' report
