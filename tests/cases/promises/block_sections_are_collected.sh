#!/bin/sh
# A function whose blocks have sections of their own links with --gc-sections, and keeps its records.
set -e
cat > a.c <<'E'
int a[1024], b[1024];
int main(int n, char **arguments) {
  for (int i = 0; i < 1000 * n; i++) a[i] *= b[i];
  return a[0];
}
E
for linker in bfd lld; do
  tailor-cc -O2 -fbasic-block-sections=all -Wl,--gc-sections -fuse-ld=$linker a.c -o a
  ./a
  tailor inspect a | grep -q 'main: cloned'
done
