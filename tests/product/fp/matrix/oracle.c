// Reads lines of "PRECISION WIDEST MODE SEED STEPS", and for each prints operands that tell the mode
// from the default one, and then the right result: "a b c w n result".
//
// The steps are in reverse Polish notation. Modes are numbered as in FLT_ROUNDS.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

enum { TOWARD_ZERO, NEAREST, UP, DOWN, AWAY };
enum { A, B, C, W, N, OPERANDS };
// Every sum and product is exact in this many bits, and no quotient or root is a false tie.
enum { EXACT = 1000 };

static mpfr_t operands[OPERANDS], stack[8];
static uint64_t state;

static unsigned draw(unsigned bound) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 33) % bound;
}

// A number of so many bits, from 1 to 2, times two to the power.
static void draw_number(mpfr_t x, int bits, int power) {
  mpfr_set_ui(x, 1, MPFR_RNDN);
  for (int bit = 1; bit < bits; bit++) {
    mpfr_mul_2ui(x, x, 1, MPFR_RNDN);
    mpfr_add_ui(x, x, draw(2), MPFR_RNDN);
  }
  mpfr_mul_2si(x, x, power + 1 - bits, MPFR_RNDN);
}

// Short significands make ties likely.
static void draw_operands(int precision, int widest) {
  for (int index = A; index <= C; index++) {
    draw_number(operands[index], draw(2) ? precision : precision / 2 + 1, (int)draw(4) - 1);
    if (draw(3) == 0)
      mpfr_neg(operands[index], operands[index], MPFR_RNDN);
  }
  draw_number(operands[W], precision + 1 < widest && draw(2) ? precision + 1 : widest, 0);
  int bits = precision < 60 ? precision + 1 + (int)draw(3) : 60;
  draw_number(operands[N], bits, bits - 1);
}

static void round_to(mpfr_t x, int precision, int mode) {
  static const mpfr_rnd_t directions[] = {MPFR_RNDZ, MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDN};
  int is_tie = mode == AWAY && mpfr_min_prec(x) == precision + 1;
  mpfr_prec_round(x, precision, is_tie ? MPFR_RNDA : directions[mode]);
  mpfr_prec_round(x, EXACT, MPFR_RNDN);
}

static void evaluate(mpfr_t result, const char *steps, int precision, int mode) {
  mpfr_t *top = stack;
  for (const char *step = steps; *step; step++) {
    const char *name = strchr("abcwn", *step);
    if (name) {
      mpfr_set(*++top, operands[name - "abcwn"], MPFR_RNDN);
      continue;
    }
    switch (*step) {
    case '1': mpfr_set_ui(*++top, 1, MPFR_RNDN); break;
    case 't': mpfr_set_str(*++top, "0.1", 10, MPFR_RNDN); break;
    case '+': top--, mpfr_add(*top, *top, top[1], MPFR_RNDN); break;
    case '-': top--, mpfr_sub(*top, *top, top[1], MPFR_RNDN); break;
    case '*': top--, mpfr_mul(*top, *top, top[1], MPFR_RNDN); break;
    case '/': top--, mpfr_div(*top, *top, top[1], MPFR_RNDN); break;
    case 'f': top -= 2, mpfr_fma(*top, *top, top[1], top[2], MPFR_RNDN); break;
    case 's': mpfr_abs(*top, *top, MPFR_RNDN), mpfr_sqrt(*top, *top, MPFR_RNDN); break;
    case '~': mpfr_neg(*top, *top, MPFR_RNDN); break;
    case 'i': // To an integer: adding a power of two of the same sign leaves no bit for a fraction.
      mpfr_set_si_2exp(top[1], mpfr_sgn(*top), 40, MPFR_RNDN);
      mpfr_add(*top, *top, top[1], MPFR_RNDN), round_to(*top, 41, mode);
      mpfr_sub(*top, *top, top[1], MPFR_RNDN);
      break;
    case 'r': break;
    default: continue;
    }
    round_to(*top, precision, mode);
  }
  mpfr_set(result, *top, MPFR_RNDN);
}

int main(void) {
  mpfr_t right, other;
  mpfr_inits2(EXACT, right, other, (mpfr_ptr)0);
  for (int index = 0; index < 8; index++)
    mpfr_init2(stack[index], EXACT);
  for (int index = 0; index < OPERANDS; index++)
    mpfr_init2(operands[index], EXACT);

  int precision, widest, mode;
  char steps[64];
  while (scanf("%d %d %d %lu %63s", &precision, &widest, &mode, &state, steps) == 5) {
    // A quotient is never a tie, so late tries settle for telling ties-away from upward.
    for (int try = 0; try < 400; try++) {
      draw_operands(precision, widest);
      evaluate(right, steps, precision, mode);
      evaluate(other, steps, precision, mode == NEAREST || (mode == AWAY && try > 300) ? UP : NEAREST);
      if (!mpfr_equal_p(right, other) && !mpfr_zero_p(right))
        break;
    }
    mpfr_printf("%Ra %Ra %Ra %Ra %.0Rf %Ra\n", operands[A], operands[B], operands[C], operands[W],
                operands[N], right);
  }
}
