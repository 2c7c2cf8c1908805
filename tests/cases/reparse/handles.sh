#!/bin/sh
# A plain file may hold a pointer to a type that only the reparsed source defines, or that -fclone-opaque names.
set -e
cat >state.h <<'C'
#ifdef __AVX2__
#define LANES 8
#else
#define LANES 4
#endif
typedef struct state_s { int cells[LANES], count; } state;
C
cat >body.h <<'C'
#include <stdlib.h>
static int scratch[LANES];
state *open_state(void) { state *s = malloc(sizeof *s); s->count = scratch[LANES - 1] = LANES; return s; }
int count_state(state *s) { return s->count + scratch[LANES - 1]; }
C
cat >main.c <<'C'
#include <stdio.h>
struct state_s *open_state(void);
int count_state(struct state_s *);
int main(void) { printf("%d\n", count_state(open_state())); }
C
cat state.h body.h >inside.c
printf '#include "state.h"\n#include "body.h"\n' >outside.c
for build in inside.c 'outside.c -fclone-opaque=state' 'outside.c -fclone-opaque=other,state_s'; do
  tailor-cc -O2 -fPIC -shared -fclone-reparse $build -o libstate.so 2>log
  [ ! -s log ]
  tailor-cc main.c ./libstate.so -o program
  [ "$(qemu-x86_64 -cpu qemu64 ./program) $(qemu-x86_64 -cpu Haswell ./program 2>/dev/null)" = '8 16' ]
done
