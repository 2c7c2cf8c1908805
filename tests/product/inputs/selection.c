#define OPAQUE __attribute__((noinline))

struct node {
  struct node *next;
  unsigned long bits;
};

void scale(float *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] *= 3;
}

void multiply(unsigned long *restrict cells, const unsigned long *by, int count) {
  for (int i = 0; i < count; i++)
    cells[i] *= by[i];
}

void blend(unsigned char *out, const unsigned char *a, const unsigned char *b, int count) {
  for (int i = 0; i < count; i++)
    out[i] = (a[i] * 77 + b[i] * 179) >> 8;
}

OPAQUE int ones(unsigned long bits) { return __builtin_popcountl(bits); }

OPAQUE int between(const struct node *node) { return ones(node->bits) + 1; }

int walk(const struct node *node) {
  int sum = 0;
  for (; node; node = node->next)
    sum += between(node);
  return sum;
}

int chase(const struct node *node) {
  int length = 0;
  for (; node; node = node->next)
    length++;
  return length;
}

float ordered_sum(const float *cells, int count) {
  float sum = 0;
  for (int i = 0; i < count; i++)
    sum += cells[i];
  return sum;
}

float simd_sum(const float *cells, int count) {
  float sum = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < count; i++)
    sum += cells[i] * cells[i];
  return sum;
}

__attribute__((cold)) void rarely(float *cells, int count) {
  for (int i = 0; i < count; i++)
    cells[i] *= 3;
}
