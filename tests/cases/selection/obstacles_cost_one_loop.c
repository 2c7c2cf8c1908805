// A loop keeps its clone beside another that holds an obstacle, and in a function that has one.
// FLAGS: -O2 -lm
// LEVELS: all
// ASM-MUST: with_jumps\.loop1\.x86_64_v3:
// ASM-MUST: with_arguments\.loop1\.x86_64_v3:
// ASM-MUST: with_assembly\.loop1\.x86_64_v3:
// ASM-MUST: with_labels\.loop1\.x86_64_v3:
// ASM-MUST: with_fold\.loop1\.x86_64_v3:
// ASM-MUST-NOT: with_\w+\.loop2
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#define KEPT __attribute__((noinline))
#define TIMES(k) for (int i = 0; i < n; i++) v[i] *= k;

static jmp_buf back;

KEPT void with_jumps(unsigned *v, int n) {
  if (setjmp(back))
    return;
  TIMES(v[i])
  longjmp(back, 1);
}

KEPT void with_arguments(unsigned *v, int n, ...) {
  va_list more;
  va_start(more, n);
  for (unsigned k; (k = va_arg(more, unsigned));)
    TIMES(k)
  va_end(more);
}

KEPT void with_assembly(unsigned *v, int n) {
  for (int i = 0; i < n; i++)
    __asm__("incl %0" : "+r"(v[i]));
  TIMES(n)
}

KEPT void with_labels(unsigned *v, int n, int which) {
  static void *const places[] = {&&work, &&done, &&work};
  goto *places[which];
work:
  v[0]++;
  TIMES(which)
done:;
}

KEPT float with_fold(unsigned *v, const float *a, int n) {
  float top = 0;
  for (int i = 0; i < n; i++)
    top = fmaxf(top, a[i]);
  TIMES(n)
  return top;
}

int main(void) {
  static unsigned v[100] = {[99] = 3};
  static float a[100] = {[50] = 4};
  with_jumps(v, 100);
  with_arguments(v, 100, 2, 5, 0);
  with_assembly(v, 100);
  with_labels(v, 100, 2);
  return with_fold(v, a, 100) != 4 || v[99] != 91 * 100 * 2 * 100;
}
