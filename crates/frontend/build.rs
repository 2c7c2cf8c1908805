use std::path::PathBuf;

use tailor_build::{CppLibrary, declare_for_cpp, fail, write_header};
use tailor_model::ir::names;

fn main() {
    // Every compile loads this library, and most call few of its imports.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
    declare_for_cpp("tailor_frontend.h");
    write_header("tailor_names.h", names_header().as_bytes());
    let folder = |key| {
        std::env::var_os(key).map_or_else(|| fail("tailor-llvm named no headers"), PathBuf::from)
    };
    let includes = &["DEP_TAILOR_BRIDGE_BRIDGE", "DEP_TAILOR_BRIDGE_GENERATED"].map(folder);
    CppLibrary { name: "tailor_frontend_cpp", folder: "cpp", includes }.build();
}

/// The names in the IR, each as a constant such as `names::OwnTarget`.
fn names_header() -> String {
    let constant = |(name, text): &(&str, &str)| {
        let words = name.split('_').map(|word| word[..1].to_owned() + &word[1..].to_lowercase());
        format!("inline constexpr llvm::StringLiteral {} = {text:?};\n", words.collect::<String>())
    };
    let constants: String = names::ALL.iter().map(constant).collect();
    format!(
        "#pragma once\n#include \"llvm/ADT/StringRef.h\"\nnamespace tailor::names {{\n{constants}}}\n"
    )
}
