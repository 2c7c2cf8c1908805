//! Every operation, on every type, gets through each back end. The differential test checks the common ones' values.

use std::fmt::Write;

use crate::support::Sandbox;

const UNARY: &str = "sqrt rint nearbyint floor ceil trunc round roundeven canonicalize exp exp2 exp10 log log2 log10 \
                     sin cos tan asin acos atan sinh cosh tanh";
const BINARY: &str = "minnum maxnum minimum maximum minimumnum maximumnum pow atan2";
const ENV: &str = "fpenv(rounding_mode: upward, strict_except: true)";

/// A function that applies each operation to `scalar`, or to vectors of it.
fn function(scalar: &str, is_vector: bool) -> String {
    let shaped = |lane: &str| if is_vector { format!("<2 x {lane}>") } else { lane.to_owned() };
    let (ty, int, long) = (shaped(scalar), shaped("i32"), shaped("i64"));
    let mut operations = Vec::new();
    for (names, arity) in [(UNARY, 1), (BINARY, 2), ("fma fmuladd", 3)] {
        let arguments = ["%a", "%b", "%a"].map(|name| format!("{ty} {name}"))[..arity].join(", ");
        operations.extend(
            names.split_whitespace().map(|name| format!("call {ty} @llvm.{name}({arguments})")),
        );
    }
    operations.extend(
        ["fadd", "frem", "fcmp one", "fcmp true"].map(|name| format!("{name} {ty} %a, %b")),
    );
    operations.extend(
        ["lrint", "llrint", "lround"].map(|name| format!("call {long} @llvm.{name}({ty} %a)")),
    );
    operations.push(format!("call {ty} @llvm.ldexp({ty} %a, {int} %i32)"));
    operations.push(format!("call {ty} @llvm.powi({ty} %a, i32 3)"));
    operations.push(format!("call {int} @llvm.fptosi.sat({ty} %a)"));
    let mut text = format!("define void @{scalar}.{is_vector}({ty} %a, {ty} %b");
    for width in ["i8", "i32", "i128"] {
        let int = shaped(width);
        write!(text, ", {int} %{width}").unwrap();
        for sign in ["s", "u"] {
            operations.push(format!("{sign}itofp {int} %{width} to {ty}"));
            operations.push(format!("fpto{sign}i {ty} %a to {int}"));
        }
    }
    format!(
        "{text}) fpstatus_read {{\n{} {ENV}\nret void\n}}\n",
        operations.join(&format!(" {ENV}\n"))
    )
}

#[test]
fn every_operation_compiles() {
    let targets = [
        "-march=x86-64",
        "-march=x86-64-v4",
        "--target=aarch64-linux-gnu",
        "--target=riscv64-linux-gnu -march=rv64gcv",
    ];
    for target in targets {
        let mut module = String::from_iter(
            ["half", "float", "double"].map(|ty| function(ty, false) + &function(ty, true)),
        );
        module += &function("fp128", false);
        if target.contains("x86") {
            module += &function("x86_fp80", false);
        }
        Sandbox::with("all.ll", module).ok(&format!("tailor-cc -O1 -w {target} -c all.ll"));
    }
}
