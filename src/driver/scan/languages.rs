//! The languages of clang's inputs, as far as the driver tells them apart.

use std::ffi::OsStr;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputLanguage {
    /// Also C++ and Objective-C.
    C,
    OpenCl,
    Preprocessed,
    /// Only that which goes through the preprocessor.
    Assembly,
    /// IR that may be text, which a `.bc` file is not.
    Ir,
    Other,
}

/// Each language, its names after `-x`, and its endings.
const LANGUAGES: [(InputLanguage, &[&str], &[&str]); 5] = [
    (
        InputLanguage::C,
        &["c", "c++", "objective-c", "c++-module", "objective-c++"],
        &[
            "c", "C", "cc", "CC", "cp", "cpp", "CPP", "cxx", "CXX", "c++", "C++", "m", "M", "mm",
            "cppm", "ccm", "cxxm", "c++m",
        ],
    ),
    (InputLanguage::OpenCl, &["cl", "cl-header", "clcpp"], &["cl", "clcpp"]),
    // `-x` has such a name for each language, as in `c++-cpp-output`.
    (InputLanguage::Preprocessed, &["cpp-output"], &["i", "ii", "iim", "mi", "mii", "cli", "clii"]),
    (InputLanguage::Assembly, &["assembler-with-cpp"], &["S"]),
    (InputLanguage::Ir, &["ir"], &["ll"]),
];

impl InputLanguage {
    pub fn by_name(name: &OsStr) -> Self {
        let name = name.to_str().unwrap_or_default();
        let name = if name.ends_with("-cpp-output") { "cpp-output" } else { name };
        LANGUAGES
            .iter()
            .find(|(_, names, _)| names.contains(&name))
            .map_or(Self::Other, |row| row.0)
    }

    pub fn by_ending(path: &Path) -> Self {
        let ending = path.extension().and_then(OsStr::to_str).unwrap_or_default();
        let row = LANGUAGES.iter().find(|(_, _, endings)| endings.contains(&ending));
        row.map_or(Self::Other, |row| row.0)
    }

    /// Whether it is a source file of the C family, which can hold declarations and pragmas.
    pub fn is_source(self) -> bool {
        matches!(self, Self::C | Self::OpenCl)
    }
}
