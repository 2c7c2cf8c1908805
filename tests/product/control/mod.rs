//! Per-function options, through the real commands.

use std::collections::BTreeSet;
use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Sandbox, assert_matches};

const FEATURES: [&str; 10] =
    ["sse3", "sse4.1", "popcnt", "aes", "avx", "avx2", "fma", "bmi2", "avx512vl", "xop"];

#[derive(Clone, Debug)]
enum Step {
    Add(&'static str, bool),
    Push(&'static str),
    Pop(&'static str),
    Reset(&'static str),
}

fn step() -> impl Strategy<Value = Step> {
    use prop::sample::select;
    prop_oneof![
        5 => (select(&FEATURES[..]), prop::bool::weighted(0.75)).prop_map(|(name, is_on)| Step::Add(name, is_on)),
        2 => select(&["push_options", "option(push)", "optimize(push)"][..]).prop_map(Step::Push),
        2 => select(&["pop_options", "option(pop)", "optimize(pop)"][..]).prop_map(Step::Pop),
        1 => select(&["reset_options", "option(initial)"][..]).prop_map(Step::Reset),
    ]
}

/// The pragmas, and the flags that give a whole file the target that they leave.
fn spell(steps: &[Step]) -> (String, String) {
    let (mut source, mut flags, mut saved) = (String::new(), String::new(), Vec::new());
    for step in steps {
        let pragma = match *step {
            Step::Add(name, is_on) => {
                let (sign, prefix) = if is_on { ('+', "") } else { ('-', "no-") };
                write!(flags, " -Xclang -target-feature -Xclang {sign}{name}").unwrap();
                format!("target(\"{prefix}{name}\")")
            }
            Step::Push(pragma) => {
                saved.push(flags.clone());
                pragma.to_owned()
            }
            Step::Pop(pragma) => {
                flags = saved.pop().unwrap_or(flags);
                pragma.to_owned()
            }
            Step::Reset(pragma) => {
                flags.clear();
                pragma.to_owned()
            }
        };
        writeln!(source, "#pragma GCC {pragma}").unwrap();
    }
    (source + "void f(void) {}\n", flags)
}

/// The macros at the end of a file, and the features of its function.
fn outcome(sandbox: &Sandbox, compiler: &str) -> BTreeSet<String> {
    let features = "grep -o '\"target-features\"=\"[^\"]*' | grep -o '+[^,]*'";
    let text = sandbox.ok(&format!(
        "{compiler} -w -E -dM a.c | grep -vi tailor; {compiler} -w -S -emit-llvm a.c -o - | {features}"
    ));
    text.lines().map(str::to_owned).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Default::default()
    })]

    #[test]
    fn pragmas_give_the_macros_and_features_that_flags_give_clang(steps in prop::collection::vec(step(), 1..14)) {
        let (source, flags) = spell(&steps);
        let sandbox = Sandbox::with("a.c", source);
        let (ours, clangs) = (outcome(&sandbox, "tailor-cc"), outcome(&sandbox, &format!("clang{flags}")));
        prop_assert_eq!(ours.symmetric_difference(&clangs).collect::<Vec<_>>(), Vec::<&String>::new());
    }
}

#[test]
fn every_option_of_the_manual_is_known() {
    let manual = std::fs::read_to_string(crate::support::checkout("docs/attributes.md")).unwrap();
    let mut source = String::new();
    for (heading, pragma) in
        [("## Target options", "target"), ("## Optimization options", "optimize")]
    {
        let section = manual.split(heading).nth(1).unwrap().split("\n## ").next().unwrap();
        let cells =
            section.lines().filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
        // Some names in a cell only continue the one before them.
        let is_whole = |name: &&str| {
            !name.starts_with(['=', '-'])
                && !["256", "512", "none", "sse+387", "both"].contains(name)
        };
        for name in cells
            .flat_map(|cell| cell.split('`').step_by(2).filter(|name| !name.is_empty()))
            .filter(is_whole)
        {
            writeln!(source, "#pragma GCC {pragma}(\"{}\")", name.replace("CPU", "znver3"))
                .unwrap();
        }
    }
    assert!(source.lines().count() > 80, "the tables were not found:\n{source}");
    let messages =
        Sandbox::with("a.c", source).fails("tailor-cc -O2 -fsyntax-only -ferror-limit=0 a.c");
    crate::support::assert_lacks(&messages, "unknown|not supported");
}

#[test]
fn each_warning_has_a_flag() {
    let source = "#pragma GCC pop_options\n\
        typedef float Wide __attribute__((vector_size(32)));\n\
        __attribute__((optimize(\"gcse\"), target(\"avx\"))) Wide f(Wide x) { return x; }\n";
    let sandbox = Sandbox::with("a.c", source);
    let messages = sandbox
        .fails("tailor-cc -Werror=ignored-pragmas -Werror=ignored-attributes -Werror=psabi -c a.c");
    assert_matches(
        &messages,
        r"(?s)a.c:1:.*-Wignored-pragmas.*a.c:3:.*-Wignored-attributes.*-Wpsabi",
    );
    let quiet = "tailor-cc -Wno-ignored-pragmas -Wno-ignored-attributes -Wno-psabi -c a.c 2>&1";
    assert_eq!(sandbox.ok(quiet), "");
}

#[test]
fn coverage_counts_the_lines_that_clangs_does() {
    let source = "__attribute__((target(\"sse3\"))) int main(void) {\n  int x = 1; // one\n\n  return x - 1; /* none */\n}\n";
    let sandbox = Sandbox::with("a.c", source);
    let report = |compiler| {
        sandbox.ok(&format!(
            "{compiler} -fprofile-instr-generate -fcoverage-mapping a.c; LLVM_PROFILE_FILE=raw ./a.out
             llvm-profdata merge raw -o counts; llvm-cov show a.out -instr-profile=counts"
        ))
    };
    let ours = report("tailor-cc");
    assert_matches(&ours, r"1\|  int x");
    assert_eq!(ours, report("clang"));
}
