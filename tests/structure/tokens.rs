//! A view of source as tokens, which also reaches into macros.

use proc_macro2::{TokenStream, TokenTree};

/// Calls `visit` with the tokens before each token in its group, and with those from it on.
/// Doc comments are left out.
pub fn walk(stream: TokenStream, visit: &mut impl FnMut(&[TokenTree], &[TokenTree])) {
    let tokens = Vec::from_iter(stream);
    if tokens.len() == 3 && starts_with(&tokens, &["doc", "="]) {
        return;
    }
    for (index, token) in tokens.iter().enumerate() {
        visit(&tokens[..index], &tokens[index..]);
        if let TokenTree::Group(group) = token {
            walk(group.stream(), visit);
        }
    }
}

pub fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(name) => name == text,
        TokenTree::Punct(sign) => text.chars().eq([sign.as_char()]),
        _ => false,
    }
}

pub fn starts_with(tokens: &[TokenTree], texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && tokens.iter().zip(texts).all(|(token, text)| is(token, text))
}

pub fn ends_with(tokens: &[TokenTree], texts: &[&str]) -> bool {
    starts_with(&tokens[tokens.len().saturating_sub(texts.len())..], texts)
}
