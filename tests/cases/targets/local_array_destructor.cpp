// The elements of a baseline function's static array are destroyed by baseline code.
// FLAGS: -O0
// FLAGS: -O2
// CPUS: Nehalem
volatile float value = 3;
#pragma GCC push_options
#pragma GCC target("avx2")
struct Squarer {
  __attribute__((noinline)) ~Squarer() { value = value * value; }
};
#pragma GCC pop_options
int main() { static Squarer squarers[2]; }
