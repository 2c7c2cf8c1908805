// Options and marks add up over a function's declarations, in any order. Of two, the later holds.
// FLAGS: -O2 -Werror
// ASM-MUST: marked_before\.x86_64_v3:
// ASM-MUST: marked_after\.avx2:
#define WRAPS __attribute__((optimize("wrapv")))
#define TARGET __attribute__((target("sse4.2")))

TARGET WRAPS int repeats_target(int x);
TARGET int repeats_target(int x) { return x + 1 < x; }

WRAPS int adds_target(int x);
TARGET int adds_target(int x);
int adds_target(int x) { return x + 1 < x; }

int declared_later(int x) { return x + 1 < x; }
WRAPS int declared_later(int x);

static inline int declared_again(int x);
WRAPS TARGET static inline int declared_again(int x) { return x + 1 < x; }
TARGET static inline int declared_again(int x);

__attribute__((optimize("no-wrapv"))) int later_holds(int x);
WRAPS int later_holds(int x) { return x + 1 < x; }

TARGET __attribute__((clone)) int marked_before(int x);
TARGET int marked_before(int x) { return x; }

int marked_after(int x) { return x; }
__attribute__((target_clones("avx2", "default"))) int marked_after(int x);

volatile int top = __INT_MAX__;
int main(void) {
  return !repeats_target(top) | !adds_target(top) << 1 | !declared_later(top) << 2 |
         !declared_again(top) << 3 | !later_holds(top) << 4;
}
