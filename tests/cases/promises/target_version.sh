#!/bin/sh
# target_version picks the best version and links with no extra library, or says that it is dropped.
set -e
command -v qemu-aarch64 || exit 77
cat > a.c <<'C'
__attribute__((optimize("wrapv"), target_version("default"))) int which(int x) { return 10 * (x + 1 < x); }
__attribute__((target_version("sve"), optimize("wrapv"))) int which(int x) { return 11 * (x + 1 < x); }
[[gnu::target_version("sve2+bf16")]] int which(int x) { return 12; }
volatile int top = __INT_MAX__;
int main(void) { return which(top); }
C
status() { "$@" && echo 0 || echo $?; }
arm="qemu-aarch64 -L /usr/aarch64-linux-gnu"
for flags in "-O2 -static" "-O0 -static -xc++"; do
    tailor-cc --target=aarch64-linux-gnu $flags a.c -o a 2> said
    [ ! -s said ]
    [ "$(status $arm -cpu cortex-a53 ./a)" = 10 ]
    [ "$(status $arm -cpu a64fx ./a)" = 11 ]
    [ "$(status $arm -cpu max ./a)" = 12 ]
    [ "$(status env TAILOR_CPU=aarch64-sve $arm -cpu max ./a)" = 11 ]
done
for flag in -mno-fmv -ffreestanding --target=aarch64-linux-musl; do
    tailor-cc --target=aarch64-linux-gnu -Werror $flag -c a.c 2> said
    grep 'a.c:2:.*warning: this target_version is dropped' said
done
