fn main() {
    // Every compile loads this library, and most call few of its imports.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
    let includes = &["../llvm/bridge"];
    tailor_build::CppLibrary { name: "tailor_frontend_cpp", folder: "cpp", includes }.build();
}
