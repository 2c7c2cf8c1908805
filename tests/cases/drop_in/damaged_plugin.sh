#!/bin/sh
# A cached plugin that is damaged is replaced, even if its size and its time are right.
set -e
export XDG_CACHE_HOME="$PWD"
echo 'int one(void) { return 1; }' > a.c
tailor-cc -c a.c
plugin=$(echo tailor/*/*.so)
cp -p "$plugin" good
dd if=/dev/zero of="$plugin" bs=4096 seek=200 count=100 conv=notrunc
touch -r good "$plugin"
tailor-cc -c a.c
cmp good "$plugin"
