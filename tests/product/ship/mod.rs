//! `tailor verify`, `inspect --check`, and builds at scale.

mod caches;
mod check;
mod collections;
mod robustness;
mod verify;

use crate::support::{Sandbox, assert_matches, checkout};

/// A loop that is cloned, and a `main` that prints its result. It uses an instruction that not
/// every CPU has, with no test, when `LEAK` is defined.
const PROGRAM: &str = r#"
int printf(const char *, ...);
unsigned cells[999];
__attribute__((noinline)) unsigned squares(const unsigned *cell, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++) sum += cell[i] * cell[i];
  return sum;
}
int main(void) {
#ifdef LEAK
  __asm__ volatile(LEAK);
#endif
  for (int i = 0; i < 999; i++) cells[i] = i;
  printf("%u\n", squares(cells, 999));
}
"#;

const LEAK: &str = r#"-DLEAK='"pabsd %xmm7, %xmm7"'"#;

fn sandbox() -> Sandbox {
    Sandbox::with("program.c", PROGRAM)
}

#[test]
fn random_programs_give_clangs_checksums() {
    let script = checkout("scripts/random-programs");
    let log = Sandbox::new().ok(&format!("CLANG=clang '{}' 1 3", script.display()));
    assert_matches(&log, "3 passed, 0 failed");
}

#[test]
fn manual_pages_and_completions_cover_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.ok("tailor generate man pages");
    assert_matches(&sandbox.read("pages/tailor-verify.1"), r"\\-\\-bench");
    assert_matches(&sandbox.read("pages/tailor-cc.1"), "fhotspot");
    let offered = sandbox
        .ok("source <(tailor generate completions bash); COMP_WORDS=(tailor ver) COMP_CWORD=1
         _tailor tailor ver tailor; echo $COMPREPLY");
    assert_eq!(offered, "verify\n");
    assert_matches(&sandbox.fails("tailor generate man pages/tailor.1"), "cannot write to pages/");
}

#[test]
fn the_demo_that_is_packaged_runs() {
    let report = Sandbox::new().ok(&format!("'{}'", checkout("packaging/demo").display()));
    assert_matches(&report, r"cloned because[\s\S]*speed-up[\s\S]*All levels that ran agree");
}
