// __builtin_have_fma is a constant in each function and clone, and is not the baseline's answer in a clone.
// FLAGS: -O0
// FLAGS: -O2
// FLAGS: -O2 -fclone=all
// CPUS: Nehalem Haswell
// LEVELS: all
// ASM-MUST-NOT: cpu\.have_fma
__attribute__((target_clones("fma", "default"))) int cloned(void) {
  return __builtin_have_fma() + __builtin_have_fmaf();
}
__attribute__((target("arch=haswell"))) int always(void) { return __builtin_have_fma(); }
__attribute__((target("sse4.2"), noinline)) int never(void) { return __builtin_have_fma(); }
int main(void) {
  int has = !!__builtin_cpu_supports("fma");
  return cloned() != 2 * has || never() || (has && !always());
}
