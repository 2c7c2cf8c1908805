// cglm: compose a tree of 4x4 transforms and move points by them (its paths are chosen by #ifdef).
// FLAGS: -DNDEBUG -lm
// REPARSE
#include <cglm/cglm.h>

#include "workload.h"

enum { REPS = 27000, NODES = 512 };
int main(void) {
  mat4 *local = aligned_alloc(64, NODES * sizeof(mat4)), *world = aligned_alloc(64, NODES * sizeof(mat4));
  vec4 *point = aligned_alloc(64, NODES * sizeof(vec4)), *moved = aligned_alloc(64, NODES * sizeof(vec4));
  for (int i = 0; i < NODES; i++) {
    for (int j = 0; j < 16; j++) local[i][j / 4][j % 4] = (j % 5 == 0) + (int)(rnd() % 65 - 32) / 256.0f;
    for (int j = 0; j < 4; j++) point[i][j] = rnd() % 1000 * 0.01f;
  }
  for (int r = 0; r < REPS; r++) {
    glm_mat4_copy(local[r % NODES], world[0]);
    for (int i = 1; i < NODES; i++) glm_mat4_mul(world[(i - 1) / 8], local[i], world[i]);
    for (int i = 0; i < NODES; i++) glm_mat4_mulv(world[i], point[i], moved[i]);
    mix(moved[rnd() % NODES], sizeof(vec4));
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
