#!/bin/sh
# A cloned loop gives its function no stack canary, which a static program's resolver could not read.
set -e
cat >a.c <<'C'
float roots[300] = {[299] = 16};
volatile int count = 300;
static int one(void) { return 1; }
static void *resolve(void) {
  for (int i = 0, n = count; i < n; i++) roots[i] = __builtin_sqrtf(roots[i]);
  return one;
}
int chosen(void) __attribute__((ifunc("resolve")));
void fill(char *);
void guarded(int n) {
  char text[40];
  for (int i = 0; i < n; i++) roots[i] = __builtin_sqrtf(roots[i]);
  fill(text);
}
__attribute__((weak)) void fill(char *text) {}
int main(void) { return chosen() != 1 || roots[299] != 4; }
C
tailor-cc -O2 -static -fstack-protector-strong a.c -lm
./a.out
tailor inspect a.out | grep -q '^resolve'
# A function that had one keeps it.
llvm-objdump -d --disassemble-symbols=guarded a.out | grep -q __stack_chk_fail
