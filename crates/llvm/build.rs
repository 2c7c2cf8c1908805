fn main() {
    tailor_build::CppLibrary { name: "tailor_bridge", folder: "bridge", includes: &[] }.build();
}
