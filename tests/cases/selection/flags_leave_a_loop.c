// Several narrow results of a cloned loop survive the clearing of registers at its end.
// FLAGS: -O2 -fzero-call-used-regs=all-gpr
// LEVELS: all
// ASM-MUST: summarize\.loop1\.x86_64_v3:
int values[1024];
_Bool found[3];

__attribute__((noinline)) void summarize(int n) {
  _Bool any = 0, all = 1, odd = 0;
  for (int i = 0; i < n; i++) {
    int square = values[i] * values[i];
    any |= square == 4, all &= square < 1 << 20, odd ^= square > 5;
  }
  found[0] = any, found[1] = all, found[2] = odd;
}

int main(int count, char **arguments) {
  for (int i = 0; i < 1024; i++)
    values[i] = i;
  summarize(1024 * count);
  return !(found[0] && found[1] && found[2]);
}
