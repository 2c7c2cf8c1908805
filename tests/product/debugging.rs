//! What debuggers and profilers see of clones.

use crate::kernel;
use crate::support::{Sandbox, assert_matches};

const SOURCE: &str = "int cells[1000];
__attribute__((noinline)) void scale(int *v, int n) {
  for (int i = 0; i < n; i++)
    v[i] = v[i] * v[i] + 1;
}
__attribute__((noinline)) int ones(unsigned long bits) {
  return __builtin_popcountl(bits);
}
int main(int count, char **arguments) { scale(cells, 999 * count); return ones(count) - 1; }
";

fn debug(sandbox: &Sandbox, commands: &str) -> String {
    sandbox.ok(&format!("printf '%s\\n' {commands} >script; gdb -nx -batch -x script ./a.out"))
}

#[test]
fn a_breakpoint_stops_in_the_marked_clone_that_runs() {
    let sandbox = kernel::sandbox();
    if !sandbox.runs("x86-64-v3") {
        return;
    }
    for optimization in ["-O0", "-O2"] {
        sandbox.ok(&format!("tailor-cc -g {optimization} -fhotspot=squares kernel.c"));
        for (level, symbol) in [("x86-64", "default"), ("x86-64-v3", "x86_64_v3")] {
            // By name, the dispatcher is a location too, and comes first.
            for commands in [
                "'break squares' run continue",
                "'break kernel.c:12' run",
                "'tbreak squares' run step",
            ] {
                let session = sandbox.ok(&format!(
                    "printf '%s\\n' {commands} 'info symbol $pc' bt >script; TAILOR_CPU={level} gdb -nx -batch -x script ./a.out"
                ));
                assert_matches(&session, &format!(r"squares[.\[]{symbol}\]?( \+ \d+)? in section"));
                assert_matches(&session, r"#0 .*squares \(cells=.*\) at kernel.c:\d+\n#1 .* main ");
            }
        }
    }
}

#[test]
fn a_breakpoint_on_an_unmarked_function_stops_once() {
    let sandbox = Sandbox::with("x.c", SOURCE);
    for (language, function, frame) in [
        ("c", "scale", r"scale \(v=.*, n=999\) at x.c:3"),
        ("c++", "scale", r"scale \(v=.*, n=999\) at x.c:3"),
        ("c", "ones", r"ones \(bits=.*1\) at x.c:6"),
    ] {
        sandbox.ok(&format!("tailor-cc -x {language} -g -O2 x.c"));
        let session = debug(&sandbox, &format!("'break {function}' run continue"));
        assert_matches(&session, &format!(r"Breakpoint 1, {frame}\n.*\n.*exited normally"));
    }
}

#[test]
fn a_loops_clone_is_shown_under_its_function() {
    let sandbox = Sandbox::with("x.c", SOURCE);
    if !sandbox.runs("x86-64-v3") {
        return;
    }
    for language in ["c", "c++"] {
        sandbox.ok(&format!("tailor-cc -x {language} -g -O2 x.c"));
        let session = debug(&sandbox, "'break x.c:4' run bt");
        assert_matches(
            &session,
            r"#0 +scale\.loop1\.x86_64_v.* at x.c:4\n#1 .* scale .* at x.c:3\n#2 .* main ",
        );
    }
    assert_matches(
        &sandbox.ok("nm -C a.out"),
        r"scale\(int\*, int\)::loop1\(\) \[clone .x86_64_v3\]",
    );
}

/// `llvm-profgen` asks the same of the debug info.
#[test]
fn samples_in_a_loops_clone_count_for_its_function() {
    let found = Sandbox::with("x.c", SOURCE)
        .ok("tailor-cc -O2 -gline-tables-only -fdebug-info-for-profiling x.c
         llvm-dwarfdump --name=scale.loop1.x86_64_v3 a.out");
    assert_matches(&found, r#"DW_AT_linkage_name\s+\("scale"\)"#);
    assert_matches(&found, r"DW_AT_decl_line\s+\(2\)");
}
