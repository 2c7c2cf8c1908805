//! No panic crosses into C++: each function that it can call is one call of `contain`.

use proc_macro2::{Delimiter, Group, TokenTree};
use quote::ToTokens;

use crate::assert_none;
use crate::sources::{self, Source, made_up};
use crate::tokens::{self, ends_with, is};

#[test]
fn every_entry_from_cxx_contains_its_panics() {
    // This crate goes into users' programs, where no C++ calls it.
    let is_hosted = |source: &&Source| !source.path.starts_with("crates/ops");
    let crates = sources::inner_crates();
    let found: Vec<_> = crates.iter().flatten().filter(is_hosted).flat_map(uncontained).collect();
    assert_none("the body of an extern \"C\" fn must be one call of contain(...)", &found);
}

fn uncontained(source: &Source) -> Vec<String> {
    let mut found = Vec::new();
    tokens::walk(source.syntax.to_token_stream(), &mut |_, rest| {
        if let Some((name, body)) = entry(rest).filter(|(_, body)| !is_call_of_contain(body)) {
            found.push(format!("{}:{}: {name}", source.path.display(), body.span().start().line));
        }
    });
    found
}

/// The name and the body of the `extern` function whose definition starts here.
fn entry(tokens: &[TokenTree]) -> Option<(&TokenTree, &Group)> {
    let rest = match tokens {
        [first, TokenTree::Literal(_), second, rest @ ..] | [first, second, rest @ ..]
            if is(first, "extern") && is(second, "fn") =>
        {
            rest
        }
        _ => return None,
    };
    // The type of a pointer to a function has no name.
    let name = rest
        .iter()
        .find(|token| !is(token, "$"))
        .filter(|name| matches!(name, TokenTree::Ident(_)))?;
    rest.iter().take_while(|token| !is(token, ";")).find_map(|token| match token {
        TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => Some((name, body)),
        _ => None,
    })
}

fn is_call_of_contain(body: &Group) -> bool {
    let mut tokens = Vec::from_iter(body.stream());
    tokens.pop_if(|last| is(last, ";"));
    let [path @ .., TokenTree::Group(arguments)] = &tokens[..] else { return false };
    let is_in_path =
        |token| matches!(token, &TokenTree::Ident(_)) || is(token, ":") || is(token, "$");
    arguments.delimiter() == Delimiter::Parenthesis
        && ends_with(path, &["contain"])
        && path.iter().all(is_in_path)
}

#[test]
fn anything_beside_the_call_is_found() {
    for (text, is_fine) in [
        (r#"extern "C" fn f() -> u8 { contain(|| 1) }"#, true),
        (r#"extern "C" fn f() { plugin::contain(work); }"#, true),
        (r#"struct S(extern "C" fn(u8)); unsafe extern "C" { fn f(); } fn g() {}"#, true),
        (r#"extern "C" fn f() { work() }"#, false),
        (r#"extern "C" fn f() { work(); contain(work) }"#, false),
        (r#"extern "C" fn f() { contain(work).unwrap() }"#, false),
        (r#"fn outer() { unsafe extern "C" fn f() {} }"#, false),
        (r#"macro_rules! m { ($f:ident) => { extern "C" fn $f() { work() } } }"#, false),
    ] {
        let found = uncontained(&made_up(&[("lib.rs", text)])[0]);
        assert_eq!(found, Vec::from_iter((!is_fine).then_some("lib.rs:1: f")), "{text}");
    }
}
