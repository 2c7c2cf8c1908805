// ggml: multiply quantized and plain matrices by a few vectors, on one thread.
#include <ggml-cpu.h>
#include <ggml.h>

#include <cmath>
#include <vector>

#include "../workloads/workload.h"

#ifndef ROUNDS
#define ROUNDS 1500
#endif

int main() {
  const int width = 1024, rows = 256, vectors = 3;
  std::vector<float> weights(width * rows);
  for (float &weight : weights) weight = rnd() % 256 / 256.0f;
  ggml_context *context = ggml_init({64 << 20, nullptr, false});
  ggml_tensor *input = ggml_new_tensor_2d(context, GGML_TYPE_F32, width, vectors);
  float *values = (float *)input->data;
  for (int i = 0; i < width * vectors; i++) values[i] = rnd() % 256 / 256.0f;
  std::vector<float> exact(rows * vectors);
  for (int at = 0; at < rows * vectors; at++)
    for (int i = 0; i < width; i++) exact[at] += weights[at % rows * width + i] * values[at / rows * width + i];
  for (ggml_type type : {GGML_TYPE_Q4_0, GGML_TYPE_Q8_0, GGML_TYPE_Q4_K, GGML_TYPE_Q6_K, GGML_TYPE_F16, GGML_TYPE_F32}) {
    ggml_tensor *matrix = ggml_new_tensor_2d(context, type, width, rows);
    ggml_quantize_chunk(type, weights.data(), matrix->data, 0, rows, width, nullptr);
    ggml_tensor *product = ggml_mul_mat(context, matrix, input);
    ggml_cgraph *graph = ggml_new_graph(context);
    ggml_build_forward_expand(graph, product);
    ggml_cplan plan = ggml_graph_plan(graph, 1, nullptr);
    std::vector<uint8_t> scratch(plan.work_size);
    plan.work_data = scratch.data();
    for (int round = 0; round < ROUNDS; round++) ggml_graph_compute(graph, &plan);
    for (int at = 0; at < rows * vectors; at++)
      if (!(std::abs(((float *)product->data)[at] / exact[at] - 1) < 0.03f)) return 1;
    mix(product->data, ggml_nbytes(product));
  }
  printf("%016llx\n", (unsigned long long)sum);
}
