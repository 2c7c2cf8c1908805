// The start of the program that `tailor ext check` writes. That is run with the number of a
// comparison, a number of rounds and a seed. At the first difference it prints it and exits with 1.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t check_state;

static uint64_t check_random(void) {
  uint64_t x = check_state += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// Faults hide at the edges, which uniform bits never reach.
static uint64_t check_bits(int bits) {
  uint64_t x = check_random(), one = (uint64_t)1 << check_random() % bits;
  uint64_t top = (uint64_t)1 << (bits - 1);
  uint64_t edges[] = {0,    -1,      top,  top - 1,       one,
                      ~one, one - 1, -one, x & (one - 1), x & check_random()};
  size_t pick = check_random() % 24;
  return pick < sizeof edges / sizeof *edges ? edges[pick] : x;
}

static void check_fill(void *value, size_t lane_size, int lanes) {
  for (int lane = 0; lane < lanes; lane++) {
    uint64_t bits = check_bits(8 * lane_size);
    memcpy((char *)value + lane * lane_size, &bits, lane_size);
  }
}

static uint64_t check_lane(const void *value, size_t lane_size, int lane) {
  uint64_t bits = 0;
  memcpy(&bits, (const char *)value + lane * lane_size, lane_size);
  return bits;
}

static void check_print(const char *label, const void *value, size_t lane_size, int lanes) {
  printf("%s%s", label, lanes > 1 ? "{" : "");
  for (int lane = 0; lane < lanes; lane++)
    printf("%s0x%llx", lane ? ", " : "", (unsigned long long)check_lane(value, lane_size, lane));
  printf("%s", lanes > 1 ? "}" : "");
}

static int check_is_nan(uint64_t bits, size_t size) {
  uint64_t infinity = size == 2 ? 0x7c00 : size == 4 ? 0x7f800000 : 0x7ff0000000000000;
  return (bits & (((uint64_t)1 << (8 * size - 1)) - 1)) > infinity;
}

// Any NaN stands for any other.
static int check_same(const void *left, const void *right, size_t size, int lanes, int is_float) {
  for (int lane = 0; lane < lanes; lane++) {
    uint64_t a = check_lane(left, size, lane), b = check_lane(right, size, lane);
    if (a != b && !(is_float && check_is_nan(a, size) && check_is_nan(b, size)))
      return 0;
  }
  return 1;
}

// Runs one round of a comparison, and returns whether the results were the same.
static int check_round(int comparison);

int main(int count, char **arguments) {
  if (count != 4)
    return 2;
  check_state = strtoull(arguments[3], NULL, 10);
  for (long rounds = atol(arguments[2]); rounds > 0; rounds--)
    if (!check_round(atoi(arguments[1])))
      return 1;
  return 0;
}
