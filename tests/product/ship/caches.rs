//! ccache, sccache and distcc give the objects that a local build gives.

use std::net::TcpListener;

use super::{PROGRAM, sandbox};
use crate::support::{Sandbox, assert_matches};

/// Defines `same FLAGS`, which compiles through `$THROUGH` and alone, and compares the objects.
const SAME: &str = "same() { $THROUGH tailor-cc -Wall -Werror -c \"$@\" -o through.o; tailor-cc -c \"$@\" -o alone.o; cmp through.o alone.o; }";

const OWN_PACK: &str = "unsigned long ones(unsigned long x) { return count_ones(x); }\n";

/// Changes the flags, a pack, reparsed code and a profile. Each must change the object.
const CHANGES: &str = r#"
    changed() { cp through.o before.o; same "$@"; if cmp -s before.o through.o; then echo "no change: $*"; exit 1; fi; }
    same -O2 program.c; same -O2 program.c
    changed -O2 -fclone-targets=avx2 program.c
    changed -O2 -fextension=crc32c crc.c
    tailor ext new own >/dev/null; age own/*
    changed -O1 -fextension=./own ones.c
    sed -i 's/return /return 1 + /' own/portable.c; age own/*
    changed -O1 -fextension=./own ones.c
    sed -i '1i #include "bias.h"' own/portable.c; sed -i 's/return 1 /return BIAS /' own/portable.c
    for bias in 2 3; do
        echo '#define BIAS' $bias >own/bias.h; age own/*
        changed -O1 -fextension=./own ones.c
    done
    sed -i 's/\["popcnt"\]/["sse2"]/' own/pack.toml; age own/*
    changed -O1 -fextension=./own ones.c
    printf 'int wide(void) {\n#ifdef __AVX2__\n#include "wide.h"\n#endif\nreturn 0; }\n' >wide.c
    for text in 'return 1;' 'return VALUE;'; do
        echo "$text" >wide.h; age wide.?
        changed -O1 -fclone-reparse -fclone-targets=avx2 -DVALUE=2 wide.c
    done
    changed -O1 -fclone-reparse -fclone-targets=avx2 -DVALUE=3 wide.c
    tailor-cc -O2 -fprofile-generate program.c
    LLVM_PROFILE_FILE=raw ./a.out >/dev/null
    for weight in 1 0; do
        llvm-profdata merge --text raw -o text
        [ $weight = 1 ] || sed -i '/^# Counter Values/,/^$/s/^[0-9][0-9]*$/0/' text
        llvm-profdata merge text -o counts.profdata; age counts.profdata
        changed -O2 -fprofile-use=counts.profdata program.c
    done
"#;

/// Runs [`CHANGES`] between the lines that set up a tool and those that print its statistics.
fn through(before: &str, after: &str) -> String {
    let sandbox = sandbox();
    sandbox.write("ones.c", OWN_PACK);
    sandbox.write("crc.c", "unsigned step(unsigned a, unsigned b) { return crc32c(a, b); }\n");
    // ccache does not trust a file that has just been written.
    let age = "age() { touch -d '1 hour ago' \"$@\"; }; export CCACHE_SLOPPINESS=include_file_ctime; age *.c";
    sandbox.ok(&format!("{SAME}\n{age}\n{before}\n{CHANGES}\n{after}"))
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
fn ccache_is_never_stale() {
    let statistics = through(
        "export CCACHE_DIR=$PWD/cache THROUGH=ccache",
        "same -O1 -fextension=./own ones.c; ccache --print-stats
         mkdir new; cp $(command -v tailor-cc) new; echo >>new/tailor-cc
         ccache -z; PATH=$PWD/new:$PATH same -O2 program.c; ccache --print-stats | sed 's/^/new /'",
    );
    assert_matches(&statistics, r"(?m)^direct_cache_hit\t2$[\s\S]*^new cache_miss\t1$");
}

#[test]
fn sccache_is_never_stale() {
    let port = free_port();
    let statistics = through(
        &format!(
            "touch settings
             export SCCACHE_DIR=$PWD/cache SCCACHE_CONF=$PWD/settings SCCACHE_SERVER_PORT={port} THROUGH=sccache
             sccache --start-server; trap 'sccache --stop-server' EXIT"
        ),
        "",
    );
    assert_matches(&statistics, r"Cache hits +1\n");
}

#[test]
fn distcc_compiles_remotely_what_it_can() {
    let port = free_port();
    let log = through(
        &format!(
            "chmod 755 .; mkdir -m 777 server client; cp $(command -v tailor-cc) server
             echo $PWD/server/tailor-cc >allowed
             export DISTCC_DIR=$PWD/client DISTCC_HOSTS=127.0.0.1:{port} THROUGH=distcc DISTCC_BACKOFF_PERIOD=0
             DISTCC_CMDLIST=$PWD/allowed TMPDIR=$PWD/server distccd --daemon --no-detach --jobs 1 --nice 0 \
                 --listen 127.0.0.1 --allow 127.0.0.1 --port {port} --log-stderr --log-level info >server.log 2>&1 &
             trap \"kill $!\" EXIT
             until grep -q listening server.log; do kill -0 $!; sleep 0.1; done"
        ),
        "cat server.log",
    );
    assert_matches(&log, r"COMPILE_OK.*program.c[\s\S]*COMPILE_OK.*crc.c");
}

#[test]
fn reparsing_refuses_what_is_already_preprocessed() {
    let sandbox = Sandbox::with("program.i", "int one(void) { return 1; }\n");
    sandbox.write("program.c", PROGRAM);
    for input in ["program.i", "-x cpp-output program.c"] {
        let error = sandbox.fails(&format!("tailor-cc -O2 -fclone-reparse -c {input}"));
        assert_matches(&error, "-fclone-reparse needs the source.*already preprocessed");
    }
}

#[test]
fn preprocessed_text_is_compiled_only_with_its_own_pack() {
    let sandbox = Sandbox::with("ones.c", OWN_PACK);
    let compile = "tailor-cc -Wall -Werror -fextension=./own";
    sandbox.ok(&format!("tailor ext new own; {compile} -E ones.c -o ones.i; {compile} -c ones.i"));
    let error = sandbox.fails(&format!("echo >>own/portable.c; {compile} -c ones.i"));
    assert_matches(&error, "ones.i was preprocessed with other packs");
}
