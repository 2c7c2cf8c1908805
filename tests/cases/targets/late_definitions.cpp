// An attribute on a definition holds for calls and instances that came before it.
// FLAGS: -O2
// CPUS: Nehalem Haswell
#define WRAPS __attribute__((optimize("wrapv"), noinline))
bool plain(int);
template <typename T> bool generic(T);
template <typename T> int deposit(T);
template <typename T> struct Box { bool member(T); };
struct Checked { bool wrapped; Checked(int); };
volatile int top = __INT_MAX__;
int main() {
  return !plain(top) | !generic<int>(top) << 1 | !Box<int>().member(top) << 2 | !Checked(top).wrapped << 3 |
         (__builtin_cpu_supports("bmi2") && deposit<int>(top) != 0xf0) << 4;
}
WRAPS bool plain(int x) { return x + 1 < x; }
template <typename T> WRAPS bool generic(T x) { return x + 1 < x; }
template <typename T> WRAPS bool Box<T>::member(T x) { return x + 1 < x; }
WRAPS Checked::Checked(int x) : wrapped(x + 1 < x) {}
template <typename T> __attribute__((target("bmi2"))) int deposit(T x) { return __builtin_ia32_pdep_si(x, 0xf0); }
