//! What one parse of a file read and tested, and so whether another level needs a parse of its own.

use std::collections::BTreeMap;

/// The macros that a level defines, with their values.
pub type Macros = BTreeMap<String, String>;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// The macros, of those that differ by level, that the source consulted. A builtin that
    /// `__has_builtin` asked about is here too.
    pub tests: Vec<String>,
    /// Each file that was read, and whether it is a system header.
    pub files: Vec<(String, bool)>,
    /// The text of its `Boundary`.
    pub boundary: String,
}

impl Survey {
    /// Each item is a letter, a text and a zero byte. The boundary is the last.
    pub fn encode(&self) -> Vec<u8> {
        let tests = self.tests.iter().map(|name| ('t', name));
        let files = self.files.iter().map(|(path, system)| (if *system { 's' } else { 'f' }, path));
        let items = tests.chain(files).chain([('b', &self.boundary)]);
        items.flat_map(|(kind, text)| format!("{kind}{text}\0").into_bytes()).collect()
    }

    /// Also returns the bytes that follow.
    pub fn decode(mut bytes: &[u8]) -> Option<(Self, &[u8])> {
        let mut survey = Self::default();
        loop {
            let (item, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
            let (kind, text) = item.split_first()?;
            let text = String::from_utf8_lossy(text).into_owned();
            bytes = &rest[1..];
            match kind {
                b't' => survey.tests.push(text),
                b'b' => return Some((Self { boundary: text, ..survey }, bytes)),
                _ => survey.files.push((text, *kind == b's')),
            }
        }
    }
}

/// Whether a test of this name has another result with `other` in place of `own`.
pub fn comes_out_otherwise(name: &str, own: &Macros, other: &Macros) -> bool {
    own.get(name) != other.get(name) || name.starts_with("__builtin_")
}

/// Whether a system header belongs to the compiler or to the standard library, whose tests only
/// declare things or pick among equal results. Those of its SIMD types choose a width, and do count.
pub fn is_library_header(path: &str, resource_folder: &str) -> bool {
    let of_cxx = path.rsplit_once("/c++/").map(|(_, rest)| !rest.contains("simd"));
    let of_c = || path.rsplit('/').nth(1) == Some("bits");
    (!resource_folder.is_empty() && path.starts_with(resource_folder))
        || of_cxx.unwrap_or_else(of_c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_consulted_macro_makes_a_difference() {
        let macros = |names: &[&str]| names.iter().map(|&it| (it.into(), "1".into())).collect();
        assert!(comes_out_otherwise("A", &macros(&[]), &macros(&["A", "C"])));
        assert!(!comes_out_otherwise("A", &macros(&["A"]), &macros(&["A", "C"])));
    }

    #[test]
    fn a_survey_survives_its_encoding() {
        let files = vec![("a\tb\n.h".into(), false), ("/usr/c.h".into(), true)];
        let survey = Survey { tests: vec!["A".into()], files, boundary: "x\ty\n".into() };
        let bytes = [survey.encode(), b"BC\0".into()].concat();
        assert_eq!(Survey::decode(&bytes), Some((survey, &b"BC\0"[..])));
        assert_eq!(Survey::decode(b"tA\0"), None);
    }

    #[test]
    fn the_standard_librarys_simd_types_count_as_the_users_code() {
        for (path, is_library) in [
            ("/llvm/lib/clang/22/include/immintrin.h", true),
            ("/usr/include/x86_64-linux-gnu/c++/12/bits/opt_random.h", true),
            ("/usr/include/x86_64-linux-gnu/bits/math-vector.h", true),
            ("/usr/include/c++/12/experimental/bits/simd_x86.h", false),
            ("/usr/include/c++/v1/experimental/__simd/declaration.h", false),
            ("/usr/include/eigen3/Eigen/Core", false),
        ] {
            assert_eq!(is_library_header(path, "/llvm/lib/clang/22"), is_library, "{path}");
        }
    }
}
