#!/bin/sh
# A library whose header says target_clones links with a file that clang compiled, as when clang builds both.
set -e
echo '__attribute__((target_clones(LIST))) int total(const int *cells, int count);' >total.h
cat >total.c <<'E'
#include "total.h"
ATTRIBUTE int total(const int *cells, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += cells[i];
  return sum;
}
E
cat >main.c <<'E'
#include "total.h"
int cells[50] = {1, 2, 3};
int main(void) { return total(cells, 50) != 6; }
E
list='-DLIST="sse4.2","default","arch=x86-64-v3"'
for language in c c++; do
  for attribute in '' '__attribute__((target_clones(LIST)))'; do
    tailor-cc -O2 -fPIC "$list" -DATTRIBUTE="$attribute" -x $language -c total.c
    clang -O2 "$list" -x $language -c main.c
    clang main.o total.o -o program
    ./program
    clang -shared total.o -o libtotal.so
    clang main.o ./libtotal.so -o program
    qemu-x86_64 -cpu qemu64 ./program
  done
done

list='-DLIST="arch=+zbs,+zbb","default"'
tailor-cc --target=riscv64-linux-gnu -O2 "$list" -DATTRIBUTE= -c total.c
clang --target=riscv64-linux-gnu -O2 "$list" -c main.c
llvm-nm --undefined-only --just-symbol-name main.o | grep '^total' >wanted
llvm-nm --extern-only --defined-only --just-symbol-name total.o >defined
[ -z "$(grep -vxFf defined wanted)" ]
