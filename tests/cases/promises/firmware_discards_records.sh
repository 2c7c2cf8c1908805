#!/bin/sh
# A freestanding program's linker script may discard every section that it does not list.
set -e
cat >a.c <<'E'
__attribute__((target_clones("sse4.2", "default"))) int has(void) { return __builtin_cpu_supports("sse4.2"); }
void _start(void) { __asm__ volatile("syscall" : : "a"(231L), "D"(!has())); }
E
cat >script <<'E'
ENTRY(_start)
SECTIONS {
  . = 0x400000;
  .text : { *(.text .text.* .rodata .rodata.*) }
  .data ALIGN(4096) : { *(.data .data.* .got .got.plt .bss .bss.*) }
  /DISCARD/ : { *(*) }
}
E
tailor-cc -O2 -ffreestanding -c a.c
objcopy -R .tailor.clones a.o bare.o
ld -T script a.o -o program
qemu-x86_64 -cpu Nehalem ./program
