//! Whole projects that choose their code by `#ifdef`, each built by its own build system.

use anyhow::Result;

use crate::Bench;
use crate::contest::{Contest, Entry, Tables};
use crate::peer::Peer;

const NAMES: [&str; 7] = ["annoy", "box2d", "cglm", "ggml", "hnswlib", "libdeflate", "pocketfft"];

/// It holds the recipes.
const SCRIPT: &str = "\"$B/../scripts/simd-project\"";

pub fn run(bench: &Bench) -> Result<()> {
    let mut tables = Tables::new(bench, &[]);
    for name in NAMES.into_iter().filter(|name| bench.wants(name)) {
        bench.shell(&format!("{SCRIPT} fetch {name}"))?;
        let entry = |compilers: &str, folder: &str, flags: &str| Entry {
            build: format!("{compilers} {SCRIPT} build {name} {folder} {flags}"),
            program: format!("{folder}/code"),
            command: Some(format!("$(cat {folder}/command)")),
        };
        let clang = |folder: &str, flags: &str| entry("CC=clang-22 CXX=clang++-22", folder, flags);
        let contest = Contest {
            name: name.to_owned(),
            baseline: clang("by-clang", ""),
            tailor: entry("CC=tailor-cc CXX=tailor-c++", "by-tailor", ""),
            peers: Peer::all(bench)
                .iter()
                .map(|it| clang(&format!("for-{}", it.name()), &it.clang_flags()))
                .collect(),
            others: Vec::new(),
            has_same_bits: false,
        };
        tables.add(bench, &contest)?;
    }
    tables.print("Whole projects, with `-fclone-reparse -fclone-native`.");
    Ok(())
}
