//! Compiles the run-time code of each architecture to bitcode, which the passes embed.

use std::process::Command;

use tailor_build::{Llvm, out_dir, run};

/// Each architecture's name, its triple, and the flags that fit the code to its oldest CPU.
const RUNTIMES: [(&str, &str, &[&str]); 5] = [
    ("x86-64", "x86_64-linux-gnu", &["-march=x86-64", "-mgeneral-regs-only", "-mno-red-zone"]),
    ("x86-64-windows", "x86_64-w64-windows-gnu", &["-march=x86-64", "-mgeneral-regs-only"]),
    ("aarch64", "aarch64-linux-gnu", &["-mgeneral-regs-only", "-ffixed-x18"]),
    ("riscv64", "riscv64-linux-gnu", &["-march=rv64ima", "-mabi=lp64"]),
    ("i386", "i386-linux-gnu", &["-march=i486", "-mgeneral-regs-only"]),
];

fn main() {
    println!("cargo::rerun-if-changed=runtime");
    let llvm = Llvm::find();
    for (name, triple, flags) in RUNTIMES {
        run(Command::new(llvm.tool("clang"))
            .args(["--no-default-config", "-target", triple])
            .args(flags)
            .args([
                "-std=c23",
                "-Os",
                "-ffreestanding",
                "-fPIC",
                "-fno-stack-protector",
                "-fno-ident",
            ])
            .args(["-fno-strict-aliasing", "-Wall", "-Wextra", "-Werror"])
            .args(["-c", "-emit-llvm", "runtime/detect.c", "-o"])
            .arg(out_dir().join(format!("{name}.bc"))));
    }
}
