// Runs the loops whose numbers are its arguments, and prints a checksum for each.
// Plain clang compiles it, so both builds get the same inputs and hash them alike.

#include "prelude.h"

int printf(const char *, ...);
int fflush(void *);
int atoi(const char *);
void *aligned_alloc(u64, u64);
void free(void *);

enum Kind { INTEGER, FLOAT, BOOLEAN };

struct Array {
  enum Kind kind;
  int size;
  // Bytes past a multiple of 64.
  int offset;
};

typedef u64 Entry(void *a, void *b, void *c, const int *x, int n, const void *s);

struct Loop {
  int number;
  Entry *entry;
  struct Array a, b, c;
  // An array has this many cells for each trip, and SLACK more on each side.
  int width;
  // Whether b points into a, and how many cells from its start.
  int overlaps, distance;
  // Whether the inputs hold NaNs, infinities and subnormals. Other floats are within 100 of zero.
  int extremes;
  int trips[5];
};

enum { SLACK = 32 };

#include "table.h"

static u64 state;

static u64 draw(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 32;
}

static f64 draw_float(int size, int extremes) {
  f64 tiny = size == 2 ? 0x1p-20 : size == 4 ? 0x1p-140 : 0x1p-1050;
  f64 rare[] = {__builtin_nan(""), __builtin_inf(), -__builtin_inf(), -0.0, tiny, -3e9, 1e19, 1e38};
  u64 choice = draw() >> 40;
  if (extremes && choice % 32 == 0)
    return rare[choice / 32 % 8];
  // Halves make ties, for comparisons and for rounding.
  if (choice % 4 == 1)
    return ((int)(draw() % 33) - 16) / 2.0;
  return (i64)draw() * (99 / 0x1p63);
}

static u128 draw_integer(int size) {
  u128 sign = (u128)1 << (8 * size - 1);
  u64 choice = draw() >> 40;
  if (choice % 16 == 0)
    return sign - choice / 16 % 2;
  if (choice % 2)
    return (i128)(draw() % 120) - 20;
  u128 high = draw();
  return high << 64 | draw();
}

// Not every target's run-time library can convert to _Float16. This rounds toward zero.
static u16 half_bits(f64 value) {
  f64 size = __builtin_fabs(value);
  u16 sign = __builtin_signbit(value) ? 0x8000 : 0;
  if (!(size < 65536))
    return sign | (size == size ? 0x7c00 : 0x7e00);
  return sign | (size < 0x1p-14 ? (u16)(size * 0x1p24) : (float_bits(size) >> 42) - (1008 << 10));
}

union Cell {
  u128 integer;
  u16 half;
  f32 single;
  f64 twice;
};

static union Cell draw_cell(struct Array array, int extremes) {
  union Cell cell = {0};
  if (array.kind == BOOLEAN)
    cell.integer = draw() >> 63;
  else if (array.kind == INTEGER)
    cell.integer = draw_integer(array.size);
  else if (array.size == 2)
    cell.half = half_bits(draw_float(2, extremes));
  else if (array.size == 4)
    cell.single = draw_float(4, extremes);
  else
    cell.twice = draw_float(8, extremes);
  return cell;
}

static u64 cell_bits(struct Array array, const char *place) {
  union Cell cell = {0};
  __builtin_memcpy(&cell, place, array.size);
  if (array.kind != FLOAT)
    return wide_bits(cell.integer);
  if (array.size == 2)
    return (cell.half & 0x7fff) > 0x7c00 ? 1 : cell.half;
  return float_bits(array.size == 4 ? cell.single : cell.twice);
}

static u64 mix(u64 hash, u64 value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
  return hash ^ hash >> 29;
}

struct Buffer {
  char *block, *start;
};

static struct Buffer make_buffer(struct Array array, int cells, int extremes) {
  char *block = aligned_alloc(64, ((cells + 2 * SLACK) * array.size + 255) / 64 * 64);
  char *start = block + (SLACK * array.size + 63) / 64 * 64 + array.offset;
  for (int i = -SLACK; i < cells + SLACK; i++) {
    union Cell cell = draw_cell(array, extremes);
    __builtin_memcpy(start + i * array.size, &cell, array.size);
  }
  return (struct Buffer){block, start};
}

static u64 run_once(const struct Loop *loop, int n) {
  int cells = loop->width * n, x[n + 1];
  struct Buffer a = make_buffer(loop->a, cells, loop->extremes);
  struct Buffer b = make_buffer(loop->b, cells, loop->extremes);
  struct Buffer c = make_buffer(loop->c, cells, loop->extremes);
  union Cell s = draw_cell(loop->a, 0);
  for (int i = 0; i < n; i++)
    x[i] = draw() % n;

  char *second = loop->overlaps ? a.start + loop->distance * loop->a.size : b.start;
  u64 hash = mix(1, loop->entry(a.start, second, c.start, x, n, &s));
  for (int i = -SLACK; i < cells + SLACK; i++)
    hash = mix(hash, cell_bits(loop->a, a.start + i * loop->a.size));
  free(a.block);
  free(b.block);
  free(c.block);
  return hash;
}

int main(int argc, char **argv) {
  for (int word = 1; word < argc; word++)
    for (const struct Loop *loop = loops; loop->entry; loop++) {
      if (loop->number != atoi(argv[word]))
        continue;
      u64 hash = state = loop->number;
      for (u64 round = 0; round < sizeof loop->trips / sizeof *loop->trips; round++)
        hash = mix(hash, run_once(loop, loop->trips[round]));
      printf("%d %016lx\n", loop->number, hash);
      // A crash then belongs to the first loop that has no line.
      fflush(0);
    }
}
