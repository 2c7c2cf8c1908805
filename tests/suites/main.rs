//! The tests that are data: each file under `tests/cases` and `tests/ir` is one test.

mod case;
mod script;
#[path = "../support/mod.rs"]
mod support;
mod wine;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Completion, Failed, Trial};

type Runner = fn(&Path) -> Result<Completion, Failed>;

/// Each suite is a folder of topics, and each topic a folder of tests.
const SUITES: [(&str, Runner); 2] = [("cases", case::run), ("ir", script::run)];

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The values of the comment lines that read `KEY: value`.
fn directives<'t>(text: &'t str, key: &str) -> Vec<&'t str> {
    let value = |line: &'t str| {
        let comment = line.strip_prefix("// ").or(line.strip_prefix("; "))?;
        Some(comment.strip_prefix(key)?.strip_prefix(':')?.trim())
    };
    text.lines().filter_map(value).collect()
}

fn main() -> std::process::ExitCode {
    let root = support::checkout("tests");
    let (arguments, mut trials) = (Arguments::from_args(), Vec::new());
    let wants_wine = arguments.filter.as_ref().is_some_and(|filter| filter.starts_with("wine/"));
    for (suite, run) in SUITES {
        let tests = entries(&root.join(suite)).into_iter().flat_map(|topic| entries(&topic));
        for test in tests.filter(|test| !test.ends_with("inputs")) {
            let name = test.strip_prefix(&root).unwrap().display().to_string();
            if let Some(build) = wine::build_line(&test).filter(|_| wants_wine && suite == "cases")
            {
                trials
                    .push(Trial::ignorable_test(format!("wine/{name}"), move || wine::run(&build)));
            }
            trials.push(Trial::ignorable_test(name, move || run(&test)));
        }
    }
    for script in entries(&root.join("wine")).into_iter().filter(|_| wants_wine) {
        let name = script.strip_prefix(&root).unwrap().display().to_string();
        trials.push(Trial::ignorable_test(name, move || case::run(&script)));
    }
    libtest_mimic::run(&arguments, trials).exit_code()
}
