// Evaluates the runner's calls with MPFR and IEEE 754's definitions, and prints what differs.
#include "program.h"
#include <mpfr.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

static const mpfr_rnd_t directions[] = {MPFR_RNDN, MPFR_RNDD, MPFR_RNDU, MPFR_RNDZ, MPFR_RNDNA};
static struct call call;
// The flags that the call must raise, and those that IEEE 754 leaves open.
static int flags, open_flags;

struct value {
  mpfr_t number;
  int signaling, undefined;
};
static struct value values[MAX_STEPS], got;
static mpfr_t unbounded, before;

static int is_float(enum type type) { return type <= DOUBLE; }

static void decode(struct value *out, enum type type, uint64_t bits) {
  out->signaling = out->undefined = 0;
  if (!is_float(type)) {
    mpfr_set_uj(out->number, bits, MPFR_RNDN);
    return;
  }
  int fraction_bits = precision_of(type) - 1, bias = bias_of(type);
  uint64_t one = UINT64_C(1) << fraction_bits, fraction = bits & (one - 1);
  int field = bits >> fraction_bits & (2 * bias + 1);
  if (field == 2 * bias + 1) {
    fraction ? mpfr_set_nan(out->number) : mpfr_set_inf(out->number, 1);
    out->signaling = fraction && fraction < one / 2;
  } else {
    int exponent = (field ? field : 1) - bias - fraction_bits;
    mpfr_set_uj_2exp(out->number, field ? one + fraction : fraction, exponent, MPFR_RNDN);
  }
  mpfr_setsign(out->number, out->number, bits >> (8 * size_of(type) - 1), MPFR_RNDN);
}

// Rounds to a multiple of 2^unit, and says whether that changed anything.
static int quantize(mpfr_t x, long unit, enum mode mode) {
  mpfr_mul_2si(x, x, -unit, MPFR_RNDN);
  int changed = mode == tonearestaway ? mpfr_round(x, x) : mpfr_rint(x, x, directions[mode]);
  mpfr_mul_2si(x, x, unit, MPFR_RNDN);
  return changed != 0;
}

static void round_to_format(mpfr_t x, enum type type, enum mode mode) {
  if (!mpfr_regular_p(x))
    return;
  long precision = precision_of(type), largest = bias_of(type), smallest = 1 - largest;
  long exponent = mpfr_get_exp(x) - 1;
  int sign = mpfr_sgn(x);
  mpfr_set(unbounded, x, MPFR_RNDN);
  quantize(unbounded, exponent - precision + 1, mode);
  long rounded_exponent = mpfr_get_exp(unbounded) - 1;
  if (rounded_exponent > largest) {
    flags |= OVERFLOWED | INEXACT;
    if (mode == towardzero || mode == (sign > 0 ? downward : upward))
      mpfr_set_sj_2exp(x, sign * ((INT64_C(1) << precision) - 1), largest - precision + 1,
                       MPFR_RNDN);
    else
      mpfr_set_inf(x, sign);
  } else if (quantize(x, (exponent > smallest ? exponent : smallest) - precision + 1, mode)) {
    int tiny = (call.tiny_before_rounding ? exponent : rounded_exponent) < smallest;
    flags |= INEXACT | (tiny ? UNDERFLOWED : 0);
  }
}

// Computes in MPFR's precision, and returns MPFR's sign of the error.
static int compute(const struct step *step, mpfr_t r, mpfr_t a, mpfr_t b, mpfr_t c,
                   enum mode mode) {
  // The direction only decides the sign of a zero here.
  mpfr_rnd_t direction = mode == downward ? MPFR_RNDD : MPFR_RNDU;
  int width = 8 * size_of(programs[call.program].step[step->operands[0]].type);
  switch (step->op) {
  case FADD:
    return mpfr_add(r, a, b, direction);
  case FSUB:
    return mpfr_sub(r, a, b, direction);
  case FMUL:
    return mpfr_mul(r, a, b, direction);
  case FDIV:
    flags |= mpfr_zero_p(b) && mpfr_regular_p(a) ? DIVIDE : 0;
    return mpfr_div(r, a, b, direction);
  case FREM:
    return mpfr_fmod(r, a, b, direction);
  case SQRT:
    return mpfr_sqrt(r, a, direction);
  case FMA:
    if (mpfr_nan_p(c) && ((mpfr_inf_p(a) && mpfr_zero_p(b)) || (mpfr_zero_p(a) && mpfr_inf_p(b))))
      open_flags |= INVALID;
    return mpfr_fma(r, a, b, c, direction);
  case RINT:
  case NEARBYINT:
  case FLOOR:
  case ROUND:
    mpfr_set(r, a, MPFR_RNDN);
    mode = step->op == FLOOR ? downward : step->op == ROUND ? tonearestaway : mode;
    if (mpfr_regular_p(r) && quantize(r, 0, mode)) {
      flags |= step->op == RINT ? INEXACT : 0;
      // C17 lets floor and round raise it.
      open_flags |= step->op == FLOOR || step->op == ROUND ? INEXACT : 0;
    }
    return 0;
  case SITOFP:
    mpfr_set_ui_2exp(before, mpfr_cmp_ui_2exp(a, 1, width - 1) >= 0, width, MPFR_RNDN);
    return mpfr_sub(r, a, before, MPFR_RNDN);
  default:
    return mpfr_set(r, a, MPFR_RNDN);
  }
}

static void to_integer(const struct step *step, struct value *result, mpfr_t a) {
  int width = 8 * size_of(step->type), is_signed = step->op == FPTOSI;
  open_flags |= mpfr_trunc(result->number, a) ? INEXACT : 0;
  result->undefined = !mpfr_number_p(a) ||
                      mpfr_cmp_si_2exp(result->number, -is_signed, width - 1) < 0 ||
                      mpfr_cmp_ui_2exp(result->number, 1, width - is_signed) >= 0;
  open_flags |= result->undefined ? INVALID | INEXACT : 0;
  mpfr_set_ui_2exp(before, !result->undefined && mpfr_sgn(result->number) < 0, width, MPFR_RNDN);
  mpfr_add(result->number, result->number, before, MPFR_RNDN);
}

static void evaluate(const struct step *step, struct value *result, enum mode mode) {
  struct value *a = &values[step->operands[0]], *b = &values[step->operands[1]],
               *c = &values[step->operands[2]];
  result->signaling = result->undefined = 0;
  flags |= a->signaling || b->signaling || c->signaling ? INVALID : 0;
  if (step->op == FCMP) {
    int order = mpfr_unordered_p(a->number, b->number) ? 8
                : mpfr_less_p(a->number, b->number)    ? 4
                : mpfr_greater_p(a->number, b->number) ? 2
                                                       : 1;
    mpfr_set_ui(result->number, (step->bits & order) != 0, MPFR_RNDN);
    return;
  }
  if (step->op == FPTOSI || step->op == FPTOUI) {
    to_integer(step, result, a->number);
    return;
  }
  int error = compute(step, result->number, a->number, b->number, c->number, mode);
  // Rounding to odd keeps the second rounding right.
  if (error && mpfr_min_prec(result->number) < mpfr_get_prec(result->number))
    error > 0 ? mpfr_nextbelow(result->number) : mpfr_nextabove(result->number);
  if (mpfr_nan_p(result->number) && !mpfr_nan_p(a->number) && !mpfr_nan_p(b->number) &&
      !mpfr_nan_p(c->number))
    flags |= INVALID;
  round_to_format(result->number, step->type, mode);
}

static void negate(struct value *result, const struct value *operand) {
  mpfr_neg(result->number, operand->number, MPFR_RNDN);
  result->signaling = operand->signaling;
  result->undefined = 0;
}

static int agrees(const struct value *want, int strict) {
  if (want->undefined)
    return 1;
  if (mpfr_nan_p(want->number))
    return mpfr_nan_p(got.number) && !(strict && got.signaling && !want->signaling);
  return mpfr_equal_p(want->number, got.number) &&
         !mpfr_signbit(want->number) == !mpfr_signbit(got.number);
}

static long results, flag_sets, mismatches;

static void check_case(const struct program *program, int lane) {
  enum mode current = call.mode;
  for (int index = 0; index < program->steps; index++) {
    const struct step *step = &program->step[index];
    uint64_t bits = 0;
    memcpy(&bits, (char *)call.rows[index] + lane * size_of(step->type), size_of(step->type));
    if (step->op == SET_MODE)
      current = step->mode == dynamic ? (enum mode)call.mode : step->mode;
    else if (step->op == INPUT || step->op == CONSTANT)
      decode(&values[index], step->type, step->op == INPUT ? bits : step->bits);
    else if (step->op == FNEG)
      negate(&values[index], &values[step->operands[0]]);
    else if (step->guard >= 0 && mpfr_zero_p(values[step->guard].number))
      decode(&values[index], step->type, 0);
    else
      evaluate(step, &values[index], step->mode == dynamic ? current : step->mode);
    if (!step->stored)
      continue;
    decode(&got, step->type, bits);
    results += !values[index].undefined;
    if (!agrees(&values[index], program->strict) && ++mismatches <= 5) {
      mpfr_printf("program %d step %d in mode %d: got %Ra, want %Ra, of %Ra %Ra %Ra\n",
                  call.program, index, current, got.number, values[index].number,
                  values[step->operands[0]].number, values[step->operands[1]].number,
                  values[step->operands[2]].number);
      return;
    }
  }
}

int main(void) {
  for (int index = 0; index < MAX_STEPS; index++)
    mpfr_init2(values[index].number, 128);
  mpfr_inits2(128, got.number, unbounded, before, (mpfr_ptr)0);
  while (fread(&call, offsetof(struct call, rows), 1, stdin) == 1) {
    const struct program *program = &programs[call.program];
    for (int step = 0; step < program->steps; step++)
      if (fread(call.rows[step], size_of(program->step[step].type) * call.cases, 1, stdin) != 1)
        return 2;
    flags = open_flags = 0;
    for (int lane = 0; lane < call.cases; lane++)
      check_case(program, lane);
    flag_sets += program->strict;
    if (program->strict && (flags ^ call.flags) & ~open_flags && ++mismatches <= 5)
      printf("program %d, %d cases in mode %d: got flags %d, want %d\n", call.program, call.cases,
             call.mode, call.flags, flags);
    if (call.wrong_modes && ++mismatches <= 5)
      printf("program %d left a static mode in force\n", call.program);
  }
  printf("%ld results, %ld sets of flags, %ld mismatches\n", results, flag_sets, mismatches);
  return mismatches != 0 || results == 0;
}
