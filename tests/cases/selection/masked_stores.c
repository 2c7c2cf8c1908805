// AVX2's masked stores are guarded or merged, and still write only the lanes that the source does.
// FLAGS: -O2
// LEVELS: all
// ASM-MUST: vtestps|vmovmskps|vpmovmskb|vptest
#include <string.h>

#define LOOPS(EACH)                                                                                    \
  EACH(one_arm, if (a[i] > 0) o[i] = a[i] * 2)                                                         \
  EACH(two_places, if (a[i] > 0) o[i] = a[i]; else o[i + 300] = 3 * a[i])                              \
  EACH(both_arms, if (a[i] > 0) { o[i] = a[i]; o[i + 300] = 1; } else o[i] = a[i + 300])               \
  EACH(read_back, if (a[i] > 0) o[i] = 5; if (a[i + 1] > 0) o[i + 300] = o[i])                         \
  EACH(overwritten, if (a[i] > 0) o[i + 40] = 1; if (a[i + 1] < 0) o[i] = 2)

#define BODY(...) (float *restrict o, const float *a, int n) { for (int i = 0; i < n; i++) { __VA_ARGS__; } }
#define DEFINE(name, ...)                                                                              \
  __attribute__((noinline)) void name BODY(__VA_ARGS__)                                                \
  __attribute__((optnone)) void plain_##name BODY(__VA_ARGS__)
LOOPS(DEFINE)

int main(void) {
  int failures = 0;
  for (int run = 1; run < 300; run += 1 + run / 2) {
    float a[601], o[2][600];
    for (int i = 0; i < 601; i++)
      a[i] = i / run % 2 ? i + 1 : -i - 1;
#define CHECK(name, ...)                                                                               \
  memset(o, 7, sizeof o), name(o[0], a, 299), plain_##name(o[1], a, 299);                              \
  failures += memcmp(o[0], o[1], sizeof *o) != 0;
    LOOPS(CHECK)
  }
  return failures != 0;
}
