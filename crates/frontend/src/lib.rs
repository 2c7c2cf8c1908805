//! The plugin that clang loads. Its C++ hooks, listed in `cpp/hooks.cpp`, report what they see;
//! the functions here decide what to do. The library holds the passes too, so that clang opens
//! one file.
//!
//! Both languages have the same folders. `clang` holds all that leans on clang's private or
//! version-bound parts, and knows no policy. The others use it, and not each other.

// Exporting a function to C++ by its name counts as unsafe code.
#![allow(unsafe_code)]

mod clang;
mod fp;
mod options;
mod reparse;
