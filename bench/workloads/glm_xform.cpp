// GLM: rotate, project and light a vertex array (tiny templates inlined into the caller's loop).
// FLAGS: -DNDEBUG
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <vector>

#include "workload.h"

int main() {
  enum { REPS = 14000, N = 4096 };
  std::vector<glm::vec3> pos(N), normal(N);
  std::vector<glm::vec4> out(N, glm::vec4(0));
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 3; k++) { pos[i][k] = rnd() % 2000 * 0.001f - 1; normal[i][k] = rnd() % 2000 * 0.001f + 0.1f; }
  glm::mat4 view = glm::perspective(1.f, 1.5f, 0.1f, 100.f) * glm::translate(glm::mat4(1), glm::vec3(0, 0, -5));
  for (int r = 0; r < REPS; r++) {
    glm::mat4 model = glm::rotate(glm::mat4(1), r * 0.01f, glm::vec3(1, 2, 3)), mvp = view * model;
    glm::mat3 turn(model);
    for (int i = 0; i < N; i++) {
      glm::vec4 p = mvp * glm::vec4(pos[i], 1);
      float light = glm::max(glm::dot(glm::normalize(turn * normal[i]), glm::vec3(0.6f, 0, 0.8f)), 0.f);
      out[i] += glm::vec4(glm::vec3(p) / p.w, light);
    }
  }
  mix(out.data(), N * sizeof out[0]);
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
