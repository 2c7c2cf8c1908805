// What the runner and the oracle of the differential test share. The test writes programs.inc.
#pragma once
#include <stdint.h>

enum type { HALF, FLOAT, DOUBLE, I32, I64, I1 };
enum mode { tonearest, downward, upward, towardzero, tonearestaway, dynamic };
enum op {
  INPUT,
  CONSTANT,
  SET_MODE,
  FNEG,
  FADD,
  FSUB,
  FMUL,
  FDIV,
  FREM,
  SQRT,
  FMA,
  RINT,
  NEARBYINT,
  FLOOR,
  ROUND,
  FPTRUNC,
  FPEXT,
  SITOFP,
  UITOFP,
  FPTOSI,
  FPTOUI,
  FCMP,
};
enum flag { INVALID = 1, DIVIDE = 2, OVERFLOWED = 4, UNDERFLOWED = 8, INEXACT = 16 };
enum { MAX_STEPS = 64, MAX_CASES = 80 };

struct step {
  enum op op;
  enum type type;
  enum mode mode;
  int operands[3];
  // The comparison that must hold for the step to run, or -1. A skipped step gives zero.
  int guard;
  int stored;
  // A constant's bits, or a comparison's predicate.
  uint64_t bits;
};

struct program {
  int steps, lanes, strict;
  // Whether it may be entered in any mode, and not only in tonearest.
  int any_mode;
  struct step step[MAX_STEPS];
};

// One call of a program. Each step has a row of values, packed by the size of its type.
struct call {
  int32_t program, cases, mode, flags, wrong_modes, tiny_before_rounding;
  uint64_t rows[MAX_STEPS][MAX_CASES];
};

static inline int size_of(enum type type) {
  return type == I1 ? 1 : type == HALF ? 2 : type == FLOAT || type == I32 ? 4 : 8;
}
static inline int precision_of(enum type type) {
  return type == HALF ? 11 : type == FLOAT ? 24 : 53;
}
static inline int bias_of(enum type type) { return type == HALF ? 15 : type == FLOAT ? 127 : 1023; }

static const struct program programs[] = {
#include "programs.inc"
};
enum { PROGRAMS = sizeof programs / sizeof *programs };
