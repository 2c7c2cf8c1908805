// A declared reduction that a baseline function uses too stays baseline code for it.
// FLAGS: -O0 -fopenmp
// FLAGS: -O2 -g -fopenmp
// CPUS: Nehalem Haswell
#pragma omp declare reduction(add : float : omp_out += omp_in) initializer(omp_priv = omp_orig * 0)
#define SUM(construct)                                                                             \
  float sum = 1;                                                                                   \
  _Pragma(#construct) for (int i = 0; i < 4; i++) sum += i;                                        \
  return sum
__attribute__((target("avx2"))) float wide_tasks(void) { SUM(omp taskloop reduction(add : sum)); }
float plain_tasks(void) { SUM(omp taskloop reduction(add : sum)); }
float plain_threads(void) { SUM(omp parallel for num_threads(2) reduction(add : sum)); }
__attribute__((target("avx2"))) float wide_threads(void) { SUM(omp parallel for num_threads(2) reduction(add : sum)); }
int main(void) {
  if (plain_tasks() != 7 || plain_threads() != 7) return 1;
  return __builtin_cpu_supports("avx2") && (wide_tasks() != 7 || wide_threads() != 7);
}
