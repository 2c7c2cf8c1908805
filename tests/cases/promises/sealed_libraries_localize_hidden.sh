#!/bin/sh
# Two C libraries, each sealed with 'ld -r' and 'objcopy --localize-hidden', link into one program.
set -e
cat >kernel.c <<'E'
void NAME(unsigned *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] = cells[i] * cells[i] + 3;
}
E
cat >main.c <<'E'
void first(unsigned *, int), second(unsigned *, int);
unsigned cells[50];
int main(void) {
  first(cells, 50);
  second(cells, 50);
  return cells[49] != 12;
}
E
for name in first second; do
  tailor-cc -O2 -fPIC -DNAME=$name -c kernel.c
  ld -r kernel.o -o $name.o
  objcopy --localize-hidden $name.o
done
clang main.c first.o second.o -o program
./program
