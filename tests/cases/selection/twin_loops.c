// Loops that are alike share their clones. One that differs only in what it may assume has its own.
// FLAGS: -O2
// LEVELS: all
// ASM-MUST: twins\.loop1\.x86_64_v3:
// ASM-MUST-NOT: twins\.loop2
// ASM-MUST: twins\.loop3\.x86_64_v3:
#define ADD(to, from) for (long i = 0; i < n; i++) to[i] += from[i] * 3;

__attribute__((noinline)) void pause(void) { __asm__ volatile("" ::: "memory"); }

__attribute__((noinline)) void twins(unsigned *restrict a, unsigned *restrict b, unsigned *c, unsigned *d, long n) {
  ADD(a, b)
  pause();
  ADD(b, a)
  pause();
  ADD(c, d)
}

int main(void) {
  static unsigned a[200], b[200] = {[199] = 1}, c[201] = {1};
  twins(a, b, c + 1, c, 200);
  unsigned power = 1;
  for (int i = 0; i < 200; i++)
    power *= 3;
  return a[199] != 3 || b[199] != 10 || c[200] != power;
}
