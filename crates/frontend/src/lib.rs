//! The plugin that clang loads. The C++ in `cpp/` hooks into clang and records facts; whatever
//! it has to decide, it asks the functions here. The library holds the passes too, so that
//! clang opens one file.

// Exporting a function to C++ by its name counts as unsafe code.
#![allow(unsafe_code)]

mod clone;
mod control;
mod fp;
mod packs;
mod reparse;
