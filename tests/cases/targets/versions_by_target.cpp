// Overloads by `target` are still clang's function versions, and all take vectors alike.
// NOT-WINDOWS: clang's resolver ignores TAILOR_CPU
// FLAGS: -O2 -Wno-psabi
// CPUS: Nehalem Haswell
typedef double Quad __attribute__((vector_size(32)));
struct One { Quad v; };
__attribute__((target("avx2"))) double last(One x) { return x.v[3] + 2; }
__attribute__((target("sse4.2"))) double last(One x) { return x.v[3] + 1; }
__attribute__((target("default"))) double last(One x) { return x.v[3]; }
int main() { return last({{1, 2, 3, 4}}) != (__builtin_cpu_supports("avx2") ? 6 : 5); }
