//! Generates the headers by which C++ sees what Rust has declared.

use std::fs;

use cbindgen::{Builder, Config, ItemType, RenameRule};

use crate::{fail, out_dir};

/// Writes a header that declares every C function which the crate defines or imports, and their
/// types. The C++ compiler then checks both directions. `cbindgen.toml` adds what Rust cannot say.
pub fn declare_for_cpp(header: &str) {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    let mut config = Config::from_file("cbindgen.toml").unwrap_or_else(|error| fail(&error));
    config.pragma_once = true;
    // A changed comment is then no reason to compile the C++ again.
    config.documentation = false;
    config.usize_is_size_t = true;
    config.namespace = Some("tailor".to_owned());
    config.structure.rename_fields = RenameRule::PascalCase;
    config.export.item_types =
        vec![ItemType::Enums, ItemType::Structs, ItemType::Typedefs, ItemType::Functions];
    let bindings = Builder::new().with_config(config).with_src("src/lib.rs").generate();
    let mut text = Vec::new();
    bindings.unwrap_or_else(|error| fail(&error.to_string())).write(&mut text);
    write_header(header, &text);
}

/// Writes a header for this crate's C++, unless it holds that already.
pub fn write_header(name: &str, contents: &[u8]) {
    let path = out_dir().join(name);
    if fs::read(&path).is_ok_and(|old| old == contents) {
        return;
    }
    fs::write(&path, contents)
        .unwrap_or_else(|error| fail(&format!("{}: {error}", path.display())));
}
