// cglm's compiled functions: multiply and invert transforms.
#include <cglm/call.h>

#include "../workloads/workload.h"

enum { NODES = 256 };
int main(void) {
  mat4 *local = aligned_alloc(64, 3 * NODES * sizeof(mat4));
  mat4 *world = local + NODES, *back = world + NODES;
  for (int i = 0; i < NODES * 16; i++) ((float *)local)[i] = (i % 16 % 5 == 0) + (int)(rnd() % 65 - 32) / 256.0f;
  for (int round = 0; round < 100000; round++) {
    glmc_mat4_copy(local[round % NODES], world[0]);
    for (int i = 1; i < NODES; i++) glmc_mat4_mul(world[(i - 1) / 8], local[i], world[i]);
    for (int i = 0; i < NODES; i += 4) glmc_mat4_inv(world[i], back[i]);
  }
  glmc_mat4_mul(world[NODES - 4], back[NODES - 4], back[1]);
  mix(back[1], sizeof(mat4));
  printf("%016llx\n", (unsigned long long)sum);
  return !(fabsf(back[1][2][2] - 1) < 1e-3f && fabsf(back[1][2][1]) < 1e-3f);
}
