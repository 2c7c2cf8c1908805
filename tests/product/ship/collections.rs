//! `tailor inspect` on folders and wheels.

use serde_json::Value;

use super::{LEAK, sandbox};
use crate::support::{Sandbox, assert_matches};

/// A folder with a sound library, a leaky one and some text, and a wheel of it.
fn packed() -> Sandbox {
    let sandbox = sandbox();
    sandbox.ok(&format!(
        "mkdir -p tree/deep; echo text >tree/notes.py
         tailor-cc -O2 -shared -fPIC program.c -o tree/sound.so
         tailor-cc -O2 -shared -fPIC {LEAK} program.c -o 'tree/deep/a leak.so'
         python3 -m zipfile -c both.whl tree"
    ));
    sandbox
}

#[test]
fn paths_folders_and_wheels_give_one_summary() {
    let sandbox = packed();
    for paths in ["tree", "both.whl", "tree/deep/*.so tree/sound.so"] {
        assert_matches(
            &sandbox.ok(&format!("tailor inspect {paths}")),
            r"\nTotal: .* in 2 of 2 compiled files\n$",
        );
        let done = sandbox.run(&format!("tailor inspect --check --json {paths}"));
        let report: Value = serde_json::from_str(&done.stdout).unwrap();
        let findings = |file: &Value| file["findings"].as_array().unwrap().len();
        let found: Vec<_> = report["files"].as_array().unwrap().iter().map(findings).collect();
        assert_eq!((done.status, found), (1, vec![1, 0]), "{paths}");
    }
    sandbox.ok("tailor inspect --check --allow main both.whl");
    assert_matches(
        &sandbox.fails("mkdir empty; tailor inspect --check empty"),
        "nothing was checked",
    );
}

#[test]
fn damaged_and_swollen_archives_are_refused_and_the_rest_is_read() {
    let sandbox = packed();
    sandbox.ok("head -c 2000 both.whl >cut.whl; echo text >text.whl
        cp both.whl bent.whl; printf spoiled | dd of=bent.whl bs=1 seek=2000 conv=notrunc status=none
        cp both.whl 0.zip; for n in 1 2 3; do python3 -m zipfile -c $n.zip $((n - 1)).zip; done
        truncate -s 260M zeros; python3 -m zipfile -c swollen.whl zeros");
    for (file, message) in [
        ("cut.whl", "cut.whl: the zip file is truncated or damaged"),
        ("text.whl", "text.whl: the zip file is truncated or damaged"),
        ("bent.whl", r"bent.whl/tree/.*\.so: the zip file is damaged"),
        ("3.zip", "3.zip/2.zip/1.zip/0.zip: .*nested more than 3 deep"),
        ("swollen.whl", "swollen.whl: .*would unpack to 260 MiB; the limit is"),
    ] {
        let done = sandbox.run(&format!("tailor inspect {file} tree/sound.so"));
        assert_eq!(done.status, 1, "{file}");
        assert_matches(&done.stderr, message);
        assert_matches(&done.stdout, "squares: cloned");
    }
}
