//! The names that tailor puts into IR are spelled in one file.

use std::path::Path;
use std::sync::LazyLock;

use proc_macro2::TokenTree;
use quote::ToTokens;
use regex::Regex;

use crate::assert_none;
use crate::sources::{self, Source, made_up};
use crate::tokens::{self, ends_with};

const HOME: &str = "crates/model/src/ir/names.rs";
const CXX_ENDINGS: [&str; 5] = ["cpp", "cc", "h", "hpp", "inc"];

/// A string literal of either language, raw or not, that starts as an IR name does.
static IR_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r##"^(R"[^(]*\(|[bcr]*#*")(tailor[-.]|\.tailor\.|llvm\.tailor\.)"##).unwrap()
});

/// What in C++ can hold a quote: comments, `#include`, characters, raw strings and strings.
static QUOTING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"//.*|(?s:/\*.*?\*/)|#\s*include.*|'(\\.\w*|[^'\\])'|(?s:R"\w*\(.*?\)\w*")|"(\\(?s:.)|[^"\\])*""#).unwrap()
});

#[test]
fn ir_names_have_one_home() {
    let crates = sources::inner_crates();
    let rust = crates.iter().flatten().filter(|source| source.path != Path::new(HOME));
    let mut found: Vec<_> = rust.flat_map(in_rust).collect();
    for path in sources::files("crates".as_ref()) {
        if CXX_ENDINGS.iter().any(|&ending| path.extension() == Some(ending.as_ref())) {
            found.extend(in_cxx(&path, &sources::read(&path)));
        }
    }
    assert_none(&format!("IR names belong in {HOME}"), &found);
}

fn in_rust(source: &Source) -> Vec<String> {
    let mut found = Vec::new();
    tokens::walk(source.syntax.to_token_stream(), &mut |before, rest| {
        let names_a_pass = ends_with(before, &["name", ":"]);
        if let TokenTree::Literal(text) = &rest[0]
            && IR_NAME.is_match(&text.to_string())
            && !names_a_pass
        {
            found.push(format!("{}:{}: {text}", source.path.display(), text.span().start().line));
        }
    });
    found
}

fn in_cxx(path: &Path, text: &str) -> Vec<String> {
    let names = QUOTING.find_iter(text).filter(|found| IR_NAME.is_match(found.as_str()));
    let line = |offset| text[..offset].matches('\n').count() + 1;
    names
        .map(|name| format!("{}:{}: {}", path.display(), line(name.start()), name.as_str()))
        .collect()
}

#[test]
fn names_in_rust_are_found_outside_tests_docs_and_passes() {
    let text = r##"const A: &str = "tailor-a";
        fn f() { format!("llvm.tailor.{b}"); g(c".tailor.c", r#"tailor.d"#, "by tailor.", "tailor_e"); }
        #[doc = "tailor-doc"]
        const PASS: Pass = Pass { name: "tailor-pass" }; // "tailor-comment"
        impl Pass { #[cfg(test)] fn f() { "tailor-test"; } }"##;
    assert_eq!(
        in_rust(&made_up(&[("lib.rs", text)])[0]),
        [
            r#"lib.rs:1: "tailor-a""#,
            r#"lib.rs:2: "llvm.tailor.{b}""#,
            r#"lib.rs:2: c".tailor.c""#,
            r##"lib.rs:2: r#"tailor.d"#"##
        ]
    );
}

#[test]
fn names_in_cxx_are_found_outside_comments() {
    let text = r#"#include "tailor-names.h"
        f('"', "tailor.a", "// \"tailor-inner", R"(tailor-b)"); // "tailor-line"
        /* "tailor-block" */"#;
    assert_eq!(
        in_cxx("a.cpp".as_ref(), text),
        [r#"a.cpp:2: "tailor.a""#, r#"a.cpp:2: R"(tailor-b)""#]
    );
}
