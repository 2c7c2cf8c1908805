// Prices Asian options by simulating paths, with normal numbers from the Box-Muller transform.
#include "../timing.h"

#include <math.h>

enum { PATHS = 2048, DATES = 64, OPTIONS = 40 };

static double price[PATHS], average[PATHS];

static double uniform(uint32_t counter) {
  counter = (counter ^ counter >> 16) * 0x7feb352d;
  counter = (counter ^ counter >> 15) * 0x846ca68b;
  return ((int32_t)(counter >> 1) + 0.5) * 0x1p-31;
}

static double value(uint32_t seed, double strike, double volatility, double rate) {
  double drift = (rate - volatility * volatility / 2) / DATES, spread = volatility / sqrt(DATES), payoff = 0;
  for (int path = 0; path < PATHS; path++) price[path] = 100, average[path] = 0;
  for (int date = 0; date < DATES; date++, seed += 2 * PATHS)
    for (int path = 0; path < PATHS; path++) {
      double normal = sqrt(-2 * log(uniform(seed + path))) * cos(2 * M_PI * uniform(seed + PATHS + path));
      price[path] *= exp(drift + spread * normal);
      average[path] += price[path] / DATES;
    }
  for (int path = 0; path < PATHS; path++)
    if (average[path] > strike) payoff += average[path] - strike;
  return exp(-rate) * payoff / PATHS;
}

int main(void) {
  double values[OPTIONS];
  for (int i = 0; i < OPTIONS; i++) values[i] = value(i * 2 * PATHS * DATES, 80 + i, 0.1 + i / 100.0, 0.03);
  printf("%016llx\n", (unsigned long long)checksum(values, sizeof values));
}
