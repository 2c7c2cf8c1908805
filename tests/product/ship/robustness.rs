//! The same output from anywhere, and none from a compile that cannot finish.

use super::{PROGRAM, sandbox};
use crate::support::{Sandbox, assert_matches};

#[test]
fn output_is_the_same_from_run_to_run_and_from_any_folder() {
    let sandbox = Sandbox::new();
    let folders = ["plain", "with space/größe 日本"];
    let source = PROGRAM.replace("unsigned squares", "static unsigned squares");
    for folder in folders {
        sandbox.write(&format!("{folder}/prüf ling.c"), &source);
    }
    for flags in [
        "-O2 -c 'prüf ling.c'",
        "-O3 -flto -fclone=all -c 'prüf ling.c'",
        "-O2 -g -ffile-prefix-map=\"$PWD\"=. 'prüf ling.c'",
        "-O2 -g -ffile-prefix-map=\"$PWD\"=. -fclone=all -c \"$PWD/prüf ling.c\"",
    ] {
        for folder in folders {
            sandbox.ok(&format!(
                "cd '{folder}'; XDG_CACHE_HOME=$PWD TMPDIR=$PWD tailor-cc {flags} -o 'aus gabe'"
            ));
        }
        let compared =
            sandbox.run(&format!("cmp '{}/aus gabe' '{}/aus gabe'", folders[0], folders[1]));
        assert_eq!(compared.status, 0, "{flags}");
    }
}

#[test]
fn an_interrupt_leaves_no_files() {
    let sandbox = sandbox();
    // The compile waits for a header that is a pipe, with its output already open.
    sandbox.ok("mkdir out tmp; mkfifo slow.h");
    for (signal, status, flags) in [("INT", 130, "-c"), ("TERM", 143, "")] {
        let left = sandbox.ok(&format!(
            "set -m; TMPDIR=$PWD/tmp env --default-signal tailor-cc -O2 -include slow.h {flags} program.c -o out/made &
             exec 3>slow.h; kill -{signal} -- -$!; wait $! || echo $?; find out tmp -mindepth 1"
        ));
        assert_eq!(left, format!("{status}\n"));
    }
}

#[test]
fn a_full_disk_is_an_error_and_leaves_no_files() {
    let sandbox = sandbox();
    if sandbox.run("unshare -rm mount -t tmpfs none .").status != 0 {
        let note =
            b"a_full_disk_is_an_error: skipped, because this user cannot mount a small disk\n";
        return std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
    }
    sandbox.write(
        "on-small-disk",
        "mkdir disk; mount -t tmpfs -o size=4k none disk
         export XDG_CACHE_HOME=$PWD/disk TMPDIR=$PWD/disk
         tailor-cc -O2 -c program.c
         for flags in '-c -MD' -S -E ''; do
             tailor-cc -O2 -g -fclone=all -include stdio.h $flags program.c -o disk/made && exit 9
         done
         TMPDIR=$PWD tailor-cc program.o -o disk/made && exit 9
         find disk -type f",
    );
    let done = sandbox.run("unshare -rm sh -e on-small-disk");
    assert_eq!((done.status, done.stdout.as_str()), (0, ""), "{}", done.stderr);
    assert_matches(&done.stderr, "No space left on device");
}
