// Assembly that defines a symbol exists once, though a marked function calls it through helpers.
// FLAGS: -O2 -w
// FLAGS: -O0 -w
// CPUS: Nehalem
static void probe(void) { __asm__ volatile("only_once: nop"); }
static void helper(void) { probe(); }
__attribute__((always_inline)) static inline void forced(void) { __asm__ volatile("once_too: nop"); }
__attribute__((clone)) int through_helper(int x) { return helper(), x; }
__attribute__((clone, noinline)) int through_forced(int x) { return forced(), x; }
int main(void) { return through_helper(0) + through_forced(0); }
