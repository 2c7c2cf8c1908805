//! Self-checking programs. A case is a shell script, which runs in an empty folder; a source file;
//! or a folder whose files link in name order. It passes by exiting 0; 77 means that this machine
//! cannot run it. Comment lines in a source say the rest:
//!
//! ```text
//! // FLAGS: ...         compiler flags; each such line is a build of its own
//! // CPUS: ...          qemu-x86_64 models on which it must pass too
//! // LEVELS: all        it must also pass under TAILOR_CPU, at each level that this CPU runs
//! // BUILD: ...         a shell line that replaces the build, run in the case's folder ($CC; output $T/a.out)
//! // ASM-MUST: RE       the assembly must match RE
//! // ASM-MUST-NOT: RE   the assembly must not match RE
//! ```

use std::path::{Path, PathBuf};

use libtest_mimic::{Completion, Failed};

use crate::support::{Sandbox, assert_lacks, assert_matches};
use crate::{directives, entries};

pub const CANNOT_RUN: i32 = 77;

pub fn run(case: &Path) -> Result<Completion, Failed> {
    let is_script = case.extension().is_some_and(|extension| extension == "sh");
    let has_run = if is_script { run_script(case)? } else { run_program(case)? };
    Ok(if has_run {
        Completion::Completed
    } else {
        Completion::ignored_with("skipped: this machine cannot run it")
    })
}

fn run_script(case: &Path) -> Result<bool, Failed> {
    let done = Sandbox::new().run(&format!("sh -x '{}'", case.display()));
    match done.status {
        0 | CANNOT_RUN => Ok(done.status == 0),
        status => Err(format!("exits {status}\n{}{}", done.stdout, done.stderr).into()),
    }
}

pub fn sources(case: &Path) -> Vec<PathBuf> {
    let mut sources = if case.is_dir() { entries(case) } else { vec![case.to_owned()] };
    sources.retain(|source| source.extension().is_some_and(|extension| extension != "h"));
    sources
}

fn run_program(case: &Path) -> Result<bool, Failed> {
    let sources = sources(case);
    let text = sources.iter().map(std::fs::read_to_string).collect::<Result<String, _>>()?;
    let first_file = std::fs::read_to_string(&sources[0])?;
    let is_cxx = sources[0].extension().is_some_and(|extension| extension == "cpp");
    let compiler = if is_cxx { "tailor-c++" } else { "tailor-cc" };
    let sources: Vec<_> = sources.iter().map(|source| format!("'{}'", source.display())).collect();

    let sandbox = Sandbox::new();
    let mut runners = vec![String::new()];
    let models = directives(&first_file, "CPUS").into_iter().flat_map(str::split_whitespace);
    runners.extend(models.map(|model| format!("qemu-x86_64 -cpu {model}")));
    if !directives(&first_file, "LEVELS").is_empty() {
        runners.extend(sandbox.levels().iter().map(|level| format!("TAILOR_CPU={level}")));
    }

    let mut has_run = false;
    let builds = directives(&first_file, "FLAGS");
    assert!(!builds.is_empty(), "the case has no FLAGS line");
    for flags in builds {
        sandbox.ok(&match directives(&text, "BUILD").first() {
            Some(line) => format!("T=$PWD CC={compiler}; cd '{}'; {line}", case.display()),
            None => format!("{compiler} {} {flags} -o a.out", sources.join(" ")),
        });
        for runner in &runners {
            let done = sandbox.run(&format!("{runner} ./a.out"));
            if ![0, CANNOT_RUN].contains(&done.status) {
                return Err(format!(
                    "with {flags}: `{runner} ./a.out` exits {}\n{}{}",
                    done.status, done.stdout, done.stderr
                )
                .into());
            }
            has_run |= done.status == 0;
        }

        let (must, must_not) = (directives(&text, "ASM-MUST"), directives(&text, "ASM-MUST-NOT"));
        if !must.is_empty() || !must_not.is_empty() {
            let assembly: String = sources
                .iter()
                .map(|source| sandbox.ok(&format!("{compiler} {source} {flags} -S -o -")))
                .collect();
            must.iter().for_each(|pattern| assert_matches(&assembly, pattern));
            must_not.iter().for_each(|pattern| assert_lacks(&assembly, pattern));
        }
    }
    Ok(has_run)
}
