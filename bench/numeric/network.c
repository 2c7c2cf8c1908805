// Trains a network of one hidden layer, by gradient descent on a softmax.
#include "../timing.h"

#include <math.h>

enum { INPUTS = 200, HIDDEN = 120, CLASSES = 40, SAMPLES = 8000 };

static float first[HIDDEN][INPUTS], second[CLASSES][HIDDEN];

static float dot(const float *a, const float *b, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

static float train(const float *input, int label, float rate) {
  float hidden[HIDDEN], blame[HIDDEN] = {0}, output[CLASSES], total = 0;
  for (int i = 0; i < HIDDEN; i++) hidden[i] = dot(first[i], input, INPUTS);
  for (int i = 0; i < HIDDEN; i++) hidden[i] = tanhf(hidden[i]);
  for (int i = 0; i < CLASSES; i++) output[i] = dot(second[i], hidden, HIDDEN);
  for (int i = 0; i < CLASSES; i++) total += output[i] = expf(output[i]);
  for (int i = 0; i < CLASSES; i++) {
    float error = output[i] / total - (i == label);
    for (int j = 0; j < HIDDEN; j++) blame[j] += error * second[i][j], second[i][j] -= rate * error * hidden[j];
  }
  for (int i = 0; i < HIDDEN; i++) {
    float step = rate * blame[i] * (1 - hidden[i] * hidden[i]);
    for (int j = 0; j < INPUTS; j++) first[i][j] -= step * input[j];
  }
  return -logf(output[label] / total);
}

int main(void) {
  float input[INPUTS], loss = 0;
  for (int i = 0; i < HIDDEN * INPUTS; i++) first[i / INPUTS][i % INPUTS] = sinf(i * 1.7f) / 20;
  for (int i = 0; i < CLASSES * HIDDEN; i++) second[i / HIDDEN][i % HIDDEN] = cosf(i * 2.3f) / 20;
  for (int sample = 0; sample < SAMPLES; sample++) {
    int label = sample * 7 % CLASSES;
    for (int i = 0; i < INPUTS; i++) input[i] = sinf(0.05f * (label + 1) * i + sample % 5);
    loss += train(input, label, 0.01f);
  }
  printf("%a %016llx\n", loss, (unsigned long long)checksum(first, sizeof first));
}
