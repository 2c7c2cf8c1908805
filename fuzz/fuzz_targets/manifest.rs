//! Feeds arbitrary bytes to the reader of packs' manifests.

#![no_main]

use std::path::Path;

use tailor_model::packs::{MANIFEST, load};

libfuzzer_sys::fuzz_target!(|manifest: &[u8]| {
    let read =
        |path: &Path| Ok(if path.ends_with(MANIFEST) { manifest.to_vec() } else { Vec::new() });
    match load(&["./pack".to_owned()], &read) {
        Ok(packs) => packs[0].builtins.iter().for_each(|builtin| drop(builtin.to_string())),
        Err(message) => assert!(message.contains(MANIFEST), "the error names no file: {message}"),
    }
});
