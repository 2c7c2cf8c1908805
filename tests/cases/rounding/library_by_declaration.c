// A function is the library's by its declaration. The program's own function of a newer name keeps the dynamic mode.
// NOT-WINDOWS: it calls functions of glibc's
// FLAGS: -O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2 -lm
// FLAGS: -O0 -D_GNU_SOURCE -fno-builtin -lm
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int gamma(void) __asm__("fegetround");
volatile double small = 0.01;

int main(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  char text[16];
  float read;
  sscanf("0.7", "%f", &read);
  int follows = read > 0.7 && strtof32("0.7", NULL) > 0.7 && atof("0.3") > 0x1.3333333333333p-2;
  snprintf(text, sizeof text, "%.1f", small);
  follows &= strcmp(text, "0.1") == 0;
  strfromf64(text, sizeof text, "%.1f", small);
  return !(follows && strcmp(text, "0.1") == 0 && gamma() == FE_TONEAREST);
}
