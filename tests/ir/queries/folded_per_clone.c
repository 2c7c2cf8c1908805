// A query is true where the target implies it, false where dispatch rules it out, and else asked.
// RUN: tailor-cc -O1 -S -emit-llvm %s -o out.ll; for clone in WIDE NARROW DEFAULT; do FileCheck %s --check-prefix=$clone < out.ll; done
void see(int, int, int);
// WIDE-LABEL: define {{.*}}@ask.avx2(
// WIDE: @see(i32 noundef 1, i32 noundef 1, i32 noundef %
// NARROW-LABEL: define {{.*}}@ask.sse4_2(
// NARROW: @see(i32 noundef 1, i32 noundef 0, i32 noundef 0)
// DEFAULT-LABEL: define {{.*}}@ask.default(
// DEFAULT: @see(i32 noundef 0, i32 noundef 0, i32 noundef 0)
__attribute__((target_clones("avx2", "sse4.2", "default"))) void ask(void) {
  see(__builtin_cpu_supports("sse4.2"), __builtin_cpu_supports("avx2"), __builtin_cpu_supports("avx512f"));
}
