#!/bin/sh
# What clang builds under -Werror, tailor builds. Its own warnings stay warnings, and -w hides them.
set -e
cat > a.c <<'C'
#pragma GCC optimize("gcse")
#pragma GCC pop_options
typedef float Wide __attribute__((vector_size(32)));
__attribute__((target("avx"))) Wide same(Wide x) { return x; }
#if __has_attribute(optimize)
__attribute__((optimize("no-gcse")))
#endif
void nothing(void) {}
__attribute__((target_clones("avx2", "default"))) void *label(void) {
  static void *volatile kept;
  here: kept = &&here;
  return kept;
}
#pragma GCC push_options
C
tailor-cc -O2 -Werror -c a.c 2> said
for line in 1 2 4 6 9 14; do grep "a.c:$line:.*warning" said; done
tailor-cc -O2 -Werror -w -c a.c 2> said
[ ! -s said ]
if tailor-cc -O2 -Werror=ignored-pragmas -c a.c; then exit 1; fi

echo '#pragma GCC target("arch=haswell")' > b.c
tailor-cc --target=riscv64-linux-gnu -Werror -c b.c 2> said
grep 'b.c:1:.*warning' said
