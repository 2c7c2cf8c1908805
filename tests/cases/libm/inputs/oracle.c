// Prints, for each function and type, rows of two operands and MPFR's results in the four modes.
#include "functions.h"

#include <stdio.h>

#include <mpfr.h>

int main(void) {
  static const mpfr_rnd_t MODES[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
  mpfr_t x, y, result;
  mpfr_inits2(53, x, y, result, NULL);
#define PRINT(name, T, operands, low, high)                                                        \
  mpfr_set_prec(result, sizeof(T) == 4 ? 24 : 53);                                                 \
  mpfr_set_emin(sizeof(T) == 4 ? -148 : -1073);                                                    \
  mpfr_set_emax(sizeof(T) == 4 ? 128 : 1024);                                                      \
  for (int i = 0; i < ROWS; i++) {                                                                 \
    T row[6] = {next_input(i, low, high, sizeof(T) == 4), next_input(i / 8, -9, 9, sizeof(T) == 4)}; \
    for (int each = 0; each < 2; each++) row[each] = row[each] != row[each] ? __builtin_nan("") : row[each]; \
    mpfr_set_d(x, row[0], MPFR_RNDN);                                                              \
    mpfr_set_d(y, row[1], MPFR_RNDN);                                                              \
    for (int mode = 0; mode < 4; mode++) {                                                         \
      mpfr_subnormalize(result, mpfr_##name(result, TAKE_##operands(x, y), MODES[mode]), MODES[mode]); \
      row[2 + mode] = mpfr_get_d(result, MODES[mode]);                                             \
    }                                                                                              \
    fwrite(row, sizeof row, 1, stdout);                                                            \
  }
#define BOTH(name, ...) PRINT(name, double, __VA_ARGS__) PRINT(name, float, __VA_ARGS__)
  FUNCTIONS(BOTH)
}
