#!/bin/sh
# A loop pragma that fails warns once, at its function, as in clang; and the source can silence it.
set -e
cat >a.c <<'E'
#ifdef QUIET
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
void observe(int);
MARK void report(int *v, int n) {
  for (int i = 0; i < n; i++) v[i] *= v[i];
#pragma clang loop vectorize(enable)
  for (int i = 0; i < n; i++) observe(v[i]);
}
E
for mark in '' '__attribute__((clone))'; do
  tailor-cc -O2 -DMARK="$mark" -c a.c 2>said
  [ "$(grep -c 'warning: ' said)" = 1 ]
  grep -q '^a.c:5:.*Wpass-failed' said
  tailor-cc -O2 -DMARK="$mark" -DQUIET -Werror -c a.c
done
