fn main() {
    let includes = &["../llvm/bridge"];
    tailor_build::CppLibrary { name: "tailor_frontend_cpp", folder: "cpp", includes }.build();
}
