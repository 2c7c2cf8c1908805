//! A small program with one marked and one automatic function, which many tests build.

use crate::support::Sandbox;

/// A sandbox that holds it as `kernel.c`.
pub fn sandbox() -> Sandbox {
    Sandbox::with("kernel.c", include_str!("inputs/kernel.c"))
}

/// What it prints at the level with this index.
pub fn output(level: usize) -> String {
    let sum: u32 = (0..1000).map(|cell| cell * cell).sum();
    format!("{} {sum}\n", level + 1)
}

/// Runs a build of it at each level that this CPU has, and uncapped.
#[track_caller]
pub fn assert_runs_at_every_level(sandbox: &Sandbox, program: &str) {
    let levels = sandbox.levels();
    for (index, level) in levels.iter().enumerate() {
        assert_eq!(
            sandbox.ok(&format!("TAILOR_CPU={level} {program}")),
            output(index),
            "at {level}"
        );
    }
    assert_eq!(sandbox.ok(program), output(levels.len() - 1));
}
