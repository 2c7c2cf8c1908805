#!/bin/sh
# To gcov, a marked function is one function, whichever clone ran.
set -e
cat >a.c <<'E'
__attribute__((clone)) int total(const int *cells, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += cells[i];
  return sum;
}
int cells[9] = {1, 2};
int main(void) { return total(cells, 9) != 3; }
E
for level in -O0 -O2; do
  rm -f ./*.gcda
  tailor-cc $level --coverage -c a.c
  clang --coverage a.o -o a
  ./a
  tailor inspect a | grep -q '^total: cloned'
  llvm-cov gcov -f -b a.gcda >report
  [ "$(grep -c '^Function' report)" = 2 ]
  [ "$(grep '^Lines' report | grep -vc 100.00)" = 0 ]
done
