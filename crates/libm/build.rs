//! Compiles CORE-MATH's functions and the vector routines to bitcode, and the former for this host too.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tailor_build::{Llvm, archive, fail, in_parallel, is_lint_run, is_stale, out_dir, run};
use tailor_model::fp::Format;
use tailor_model::fp::elementary::Elementary;

/// One bitcode serves every 64-bit architecture: what differs is behind `c/include/machine.h`.
const PORTABLE: &str =
    "--target=x86_64-linux-gnu -emit-llvm -fno-vectorize -fno-slp-vectorize -fno-ident";

/// CORE-MATH then takes its generic paths, with the compiler's `roundeven`.
const GENERIC: &str = "-U__x86_64__ -U__aarch64__ -D__i386__ -w -frounding-math -nostdlibinc \
    -Ic/include -include machine.h";

const OURS: &str = "-std=c23 -Wall -Wextra -Werror -ffp-contract=off";

/// The name of each build of `c/machine.c`, and its flags.
const MACHINES: [(&str, &str); 4] = [
    ("x86-64", "--target=x86_64-linux-gnu"),
    ("x86-64-fused", "--target=x86_64-linux-gnu -mavx2 -mfma"),
    ("aarch64", "--target=aarch64-linux-gnu"),
    ("riscv64", "--target=riscv64-linux-gnu"),
];

struct Job {
    source: PathBuf,
    flags: String,
    output: PathBuf,
}

fn main() {
    println!("cargo::rerun-if-changed=c");
    let jobs = if is_lint_run() { Vec::new() } else { jobs(&core_math()) };
    let (llvm, out) = (Llvm::find(), out_dir());
    let shared = ["build.rs".into(), "../model/src/fp/elementary.rs".into(), llvm.tool("clang")];
    in_parallel(jobs.iter(), |Job { source, flags, output }| {
        let headers = if source.is_relative() { "c" } else { "c/include" };
        let inputs = [&shared[..], &tailor_build::files(Path::new(headers), "h")].concat();
        if is_stale(output, &inputs) || is_stale(output, std::slice::from_ref(source)) {
            run(Command::new(llvm.tool("clang"))
                .args(["--no-default-config", "-c", "-O2", "-fPIC", "-fno-math-errno"])
                .arg("-fno-stack-protector")
                .args(flags.split_whitespace())
                .args([source.as_path(), Path::new("-o"), output]));
        }
    });

    let (bitcode, objects): (Vec<_>, Vec<_>) = jobs
        .into_iter()
        .map(|job| job.output)
        .partition(|it| it.extension() == Some("bc".as_ref()));
    if !objects.is_empty() {
        archive(&llvm, "tailor_libm", &objects);
    }
    let mut table = String::from("&[");
    for path in bitcode {
        let name = path.file_stem().unwrap_or_default();
        _ = writeln!(table, "({name:?}, include_bytes!({path:?})),");
    }
    write(&out.join("bitcode.rs"), &(table + "]"));
}

fn jobs(core_math: &Path) -> Vec<Job> {
    let mut jobs = Vec::new();
    let mut add = |source: PathBuf, flags: String, name: String| {
        jobs.push(Job { source, flags, output: out_dir().join(name) });
    };
    let host = format!("--target={} -fvisibility=hidden", variable("TARGET").display());
    let host = host.replace("riscv64gc", "riscv64");
    let mut list = String::new();
    for &function in Elementary::ALL {
        for format in [Format::Float, Format::Double] {
            let name = function.symbol(format);
            let folder = format!("binary{}/{}", format.bits(), function.name);
            let source = core_math.join(folder).join(format!("{name}.c"));
            add(source.clone(), format!("{PORTABLE} {GENERIC}"), format!("{name}.bc"));
            add(source, format!("{host} {GENERIC}"), format!("{name}.o"));
            let (ty, operands) = (format.name(), function.operands);
            _ = write!(list, "FUNCTION({name},{ty},{operands})");
            for lanes in function.lanes(format) {
                let choice = format!("-DFUNCTION={name} -DOPERANDS={operands} -DLANES={lanes}");
                // With these registers, every vector is passed as a value.
                let flags = format!("{PORTABLE} {OURS} -ffreestanding -mavx512f {choice}");
                add(format!("c/vector/{ty}.c").into(), flags, format!("{name}_{lanes}.bc"));
            }
        }
    }
    let machine = format!("{OURS} -ffreestanding -frounding-math");
    for (name, flags) in MACHINES {
        add("c/machine.c".into(), format!("{machine} -emit-llvm {flags}"), format!("{name}.bc"));
    }
    add(
        "c/mingw.c".into(),
        format!("{machine} -emit-llvm --target=x86_64-w64-windows-gnu"),
        "mingw.bc".into(),
    );
    add("c/machine.c".into(), format!("{machine} {host}"), "machine.o".into());
    add("c/evaluate.c".into(), format!("{OURS} {host} -DFUNCTIONS={list}"), "evaluate.o".into());
    jobs
}

/// The folder with CORE-MATH's source, in the version that the lock file names.
fn core_math() -> PathBuf {
    let listing = run(Command::new(variable("CARGO"))
        .args(["metadata", "--locked", "--format-version=1", "--features=source"])
        .arg("--filter-platform")
        .arg(variable("TARGET")));
    let listing: serde_json::Value = serde_json::from_str(&listing).unwrap_or_default();
    let mut packages = listing["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == "core-math-sys")
        .and_then(|package| package["manifest_path"].as_str())
        .unwrap_or_else(|| fail("cargo does not list core-math-sys"));
    Path::new(manifest).with_file_name("vendor/src")
}

fn variable(name: &str) -> OsString {
    env::var_os(name).unwrap_or_else(|| fail(&format!("cargo did not set {name}")))
}

fn write(path: &Path, text: &str) {
    fs::write(path, text).unwrap_or_else(|error| fail(&format!("{}: {error}", path.display())));
}
