// A naked function with a target gets its wide vectors in registers, and nothing around its assembly.
// FLAGS: -O0 -Wno-psabi
// FLAGS: -O2 -g -Wno-psabi
// CPUS: Haswell
typedef float Eight __attribute__((vector_size(32)));
__attribute__((naked, target("avx2"))) Eight add(Eight a, Eight b) { __asm__("vaddps %ymm1, %ymm0, %ymm0; ret"); }
int main(void) {
  if (!__builtin_cpu_supports("avx2")) return 77;
  return add((Eight){0} + 2, (Eight){0} + 3)[7] != 5;
}
