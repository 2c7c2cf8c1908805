// Calls each program on seeded operands, and writes the calls for the oracle: runner SEED ROUNDS
#include "program.h"
#include <fenv.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern void (*const entries[])(void *rows, int64_t cases);

static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
static struct call call;
static int expected_mode;
static uint64_t state;

void set_mode(int mode) { fesetround(expected_mode = modes[mode]); }

// Programs call this between operations: no static mode may be in force then.
void probe(void) {
  call.wrong_modes += fegetround() != expected_mode;
#ifdef __x86_64__
  call.wrong_modes += (int)(__builtin_ia32_stmxcsr() >> 3 & 0xc00) != expected_mode;
#endif
}

static uint64_t next(void) {
  uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

// Few bits set, or few clear, make exact results and ties common.
static uint64_t pattern(int width) {
  uint64_t one = 1, bits = 0;
  switch (next() % 6) {
  case 0:
    break;
  case 1:
    bits = next() << next() % width;
    break;
  case 2:
    bits = ~(one << next() % width);
    break;
  case 3:
    bits = one << next() % width;
    bits |= one << next() % width;
    break;
  case 4:
    bits = next() % 4;
    break;
  default:
    bits = next();
  }
  return bits & UINT64_MAX >> (64 - width);
}

static uint64_t operand(enum type type) {
  if (type == I32 || type == I64) {
    int width = 1 + next() % (8 * size_of(type));
    uint64_t magnitude = pattern(width) | (next() % 8 ? UINT64_C(1) << (width - 1) : 0);
    return next() % 4 ? magnitude : -magnitude;
  }
  int precision = precision_of(type), bias = bias_of(type), top = 2 * bias + 1;
  int centres[] = {bias,      bias,       bias,      bias - precision, bias + precision,
                   0,         top,        bias / 2,  bias + bias / 2,  bias - 15,
                   bias - 24, bias - 127, bias + 15, bias + 127,       next() % top};
  int exponent = centres[next() % (sizeof centres / sizeof *centres)];
  exponent += (int)(next() % 5) - 2;
  uint64_t field = exponent < 0 ? 0 : exponent > top ? top : exponent;
  uint64_t sign = next() % 2 << (8 * size_of(type) - 1);
  return sign | field << (precision - 1) | pattern(precision - 1);
}

static int raised(void) {
  int flags = fetestexcept(FE_ALL_EXCEPT);
  return (flags & FE_INVALID ? INVALID : 0) | (flags & FE_DIVBYZERO ? DIVIDE : 0) |
         (flags & FE_OVERFLOW ? OVERFLOWED : 0) | (flags & FE_UNDERFLOW ? UNDERFLOWED : 0) |
         (flags & FE_INEXACT ? INEXACT : 0);
}

static void run(int index) {
  const struct program *program = &programs[index];
  // Flags accumulate over a call, so most calls of a strict program are short.
  int groups = next() % (program->strict ? 8 : 2) ? 1 : 1 + next() % (MAX_CASES / program->lanes);
  call = (struct call){.program = index, .cases = groups * program->lanes};
  call.mode = program->any_mode ? next() % 4 : tonearest;
#ifdef __aarch64__
  call.tiny_before_rounding = 1;
#endif
  for (int step = 0; step < program->steps; step++) {
    int size = size_of(program->step[step].type);
    for (int i = 0; i < call.cases && program->step[step].op == INPUT; i++) {
      uint64_t bits = operand(program->step[step].type);
      memcpy((char *)call.rows[step] + i * size, &bits, size);
    }
  }
  set_mode(call.mode);
  feclearexcept(FE_ALL_EXCEPT);
  entries[index](call.rows, call.cases);
  call.flags = raised();
  probe();
  set_mode(tonearest);
  fwrite(&call, offsetof(struct call, rows), 1, stdout);
  for (int step = 0; step < program->steps; step++)
    fwrite(call.rows[step], size_of(program->step[step].type), call.cases, stdout);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  state = strtoull(argv[1], NULL, 10);
  for (int rounds = atoi(argv[2]); rounds > 0; rounds--)
    for (int index = 0; index < PROGRAMS; index++)
      run(index);
  return fflush(stdout) != 0;
}
