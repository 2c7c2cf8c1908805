// A generic lambda that is converted to a pointer takes wide vectors as its target has it.
// FLAGS: -O0 -Wno-psabi
// FLAGS: -O2 -Wno-psabi
// CPUS: Haswell
typedef float Eight __attribute__((vector_size(32)));
#pragma GCC push_options
#pragma GCC target("avx2")
__attribute__((noinline)) static float run(Eight (*step)(Eight), float x) { return step(Eight{} + x)[5]; }
static Eight (*const table[])(Eight) = {[](auto v) { return v * 5; }, [](Eight v) { return v * 7; }};
static const auto later = [](auto v) { return v * 11; };
template <class T> float in_template(T x) { return run([](auto v) { return v * 13; }, x); }
float all(float x) {
  return run([](auto v) { return v * 3; }, x) + run(table[0], x) + run(table[1], x) + run(later, x) + in_template(x);
}
#pragma GCC pop_options
__attribute__((target("avx2"))) float by_attribute(float x) { return run([](auto v) { return v * 17; }, x); }
int main() {
  if (!__builtin_cpu_supports("avx2")) return 77;
  return all(1) != 39 || by_attribute(1) != 17;
}
