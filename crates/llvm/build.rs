use tailor_build::{CppLibrary, declare_for_cpp, out_dir};

fn main() {
    declare_for_cpp("tailor_llvm.h");
    // The front end's C++ includes these too.
    let bridge = std::path::absolute("bridge").unwrap_or_default();
    println!("cargo::metadata=bridge={}", bridge.display());
    println!("cargo::metadata=generated={}", out_dir().display());
    CppLibrary { name: "tailor_bridge", folder: "bridge", includes: &[] }.build();
}
