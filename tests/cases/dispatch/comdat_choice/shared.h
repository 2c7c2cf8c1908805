__attribute__((noinline)) inline int total(const int *cells, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += cells[i] * cells[i];
  return sum;
}
__attribute__((noinline)) inline int ones(int bits) { return __builtin_popcount(bits); }
int once(const int *cells);
