#!/bin/sh
# Every attribute works in every spelling, in C23 and in C++.
set -e
cat > a.c <<'C'
SPELL(target("popcnt")) int ones(unsigned x) { return __builtin_popcount(x); }
SPELL(option("lzcnt")) int zeros(unsigned x) { return __builtin_clz(x); }
SPELL(optimize("wrapv")) int wraps(int x) { return x + 1 < x; }
SPELL(target_clones("bmi2", "default")) int listed(int x) { return x; }
SPELL(clone) int marked(int x) { return x; }
SPELL(hot) void often(void) {}
SPELL(cold) void seldom(void) {}
#if !__has_cpp_attribute(tailor::target) || !__has_cpp_attribute(tailor::target_clones)
#error
#endif
C
check() {
    tailor-cc -O2 -Werror -S $2 a.c "-DSPELL(x)=$1"
    for found in popcnt lzcnt 2147483647 'listed.*\.bmi2' 'marked.*\.x86_64_v3' text.hot text.unlikely; do
        grep -q "$found" a.s
    done
}
for spelling in '__attribute__((x))' '[[gnu::x]]' '[[tailor::x]]'; do
    check "$spelling" "-std=c23 -D__has_cpp_attribute=__has_c_attribute -Wno-builtin-macro-redefined"
    check "$spelling" -xc++
done
check '[[using tailor: x]]' -xc++
