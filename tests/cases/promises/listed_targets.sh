#!/bin/sh
# A listed target is emitted, or a warning names what is left out of it.
set -e
compile() {
    echo "__attribute__((target_clones(\"$2\", \"default\"))) int f(int a) { return a + 1; }" > a.c
    tailor-cc --target=$1-linux-gnu -O2 -Werror -S a.c 2> said
    echo '__attribute__((clone)) int f(int a) { return a + 1; }' > b.c
    tailor-cc --target=$1-linux-gnu -O2 -Werror -S b.c -fclone-targets=$2 2>> said
}
emitted() {
    compile $1 $2
    [ ! -s said ]
    grep -q "^f\.$3:" a.s
    grep -q "^f\.$3:" b.s
}
diagnosed() {
    compile $1 $2
    grep "a.c:1:16: warning: '$3' is left out" said
    grep "warning: in '-fclone-targets=': '$3' is left out" said
}
emitted riscv64 arch=rv64gc_zabha rv64gc_zabha
emitted riscv64 arch=rv64gcv_zicsr_zifencei_zvl128b rv64gcv_zicsr_zifencei_zvl128b
emitted riscv64 rva22u64 rva22u64
emitted aarch64 sve2p1 sve2p1
emitted aarch64 armv8.2-a armv8_2_a
diagnosed riscv64 arch=rv64gc_xtheadba xtheadba
diagnosed riscv64 arch=+zbb,+xtheadba xtheadba
grep -q '^f\.zbb' a.s
diagnosed aarch64 ls64 ls64
diagnosed x86_64 avx2+egpr egpr
