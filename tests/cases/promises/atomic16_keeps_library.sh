#!/bin/sh
# A clone leaves 16-byte atomics to the atomics library, as the baseline does: a library that locks cannot mix with inline instructions.
set -e
cat >library.c <<'E'
int calls;
unsigned __int128 load(unsigned __int128 *cell, int order) __asm__("__atomic_load_16");
unsigned __int128 load(unsigned __int128 *cell, int order) { return calls++, *cell; }
void load_any(long size, unsigned __int128 *cell, unsigned __int128 *out, int order) __asm__("__atomic_load");
void load_any(long size, unsigned __int128 *cell, unsigned __int128 *out, int order) { calls++, *out = *cell; }
E
cat >main.c <<'E'
extern int calls;
__attribute__((used, retain)) unsigned __int128 head;
int cells[100];
__attribute__((noinline)) long work(int *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] = cells[i] * cells[i] + 1;
  return __atomic_load_n(&head, __ATOMIC_SEQ_CST);
}
int main(int argc, char **argv) { return work(cells, 99 + argc) || calls != 1; }
E
tailor-cc -O2 -w main.c library.c -o program
qemu-x86_64 -cpu qemu64 ./program
qemu-x86_64 -cpu Haswell ./program 2>/dev/null

# The link may inline the operation from another file.
clang -O2 -w -c library.c
echo 'extern unsigned __int128 head; long peek(void) { return __atomic_load_n(&head, __ATOMIC_SEQ_CST); }' >peek.c
sed -i 's/return __atomic_load_n.*/long peek(void); head = count; return peek() - count;/' main.c
tailor-cc -O2 -w -flto=thin -fuse-ld=lld main.c peek.c library.o -o program
qemu-x86_64 -cpu Haswell ./program 2>/dev/null
