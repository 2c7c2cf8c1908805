//! Response files (`@file`), which may hold tailor's flags as well as clang's.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use anyhow::{Result, bail};

use crate::memory_file::memory_file;

const MAX_DEPTH: usize = 32;

/// Longer command lines go to clang in a file. Linux promises 128 KiB, with the environment.
const MAX_COMMAND_LINE: usize = 32 << 10;

/// Replaces each `@file` by its arguments. What cannot be read here is left for clang to judge.
pub fn expand(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    expand_into(&mut expanded, arguments, 0)?;
    Ok(expanded)
}

fn expand_into(expanded: &mut Vec<OsString>, arguments: Vec<OsString>, depth: usize) -> Result<()> {
    for argument in arguments {
        let path =
            argument.as_bytes().strip_prefix(b"@").map(|path| Path::new(OsStr::from_bytes(path)));
        // Text with zero bytes is UTF-16, which clang converts.
        match path.and_then(|path| std::fs::read(path).ok()).filter(|text| !text.contains(&0)) {
            Some(_) if depth == MAX_DEPTH => {
                bail!("response file {} includes itself", argument.display())
            }
            Some(text) => expand_into(expanded, split(&text), depth + 1)?,
            None => expanded.push(argument),
        }
    }
    Ok(())
}

/// Splits as clang does: at white space, with both kinds of quotes, and backslashes anywhere.
fn split(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).iter().copied();
    let (mut arguments, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => word.get_or_insert_default().push(bytes.next().unwrap_or(byte)),
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => {
                quote = Some(byte);
                word.get_or_insert_default();
            }
            b' ' | b'\t' | b'\r' | b'\n' if quote.is_none() => arguments.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    arguments.into_iter().chain(word).map(OsString::from_vec).collect()
}

fn join(arguments: &[OsString]) -> Vec<u8> {
    let mut text = Vec::new();
    for argument in arguments {
        text.push(b'"');
        for &byte in argument.as_bytes() {
            text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}

/// The arguments themselves, or one response file that holds them if they are many.
pub fn fit(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    if arguments.iter().map(|argument| argument.len() + 1).sum::<usize>() <= MAX_COMMAND_LINE {
        return Ok(arguments);
    }
    let mut argument = OsString::from("@");
    argument.push(memory_file("the command line", &join(&arguments))?);
    Ok(vec![argument])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn quotes_backslashes_and_windows_text() {
        let text = "\u{feff}-O2\r\n'a b' \"c\\\"d\"e\\ f\t-DX='\"'";
        assert_eq!(split(text.as_bytes()), ["-O2", "a b", "c\"de f", "-DX=\""]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() })]

        #[test]
        fn joined_arguments_split_back(words in prop::collection::vec("[a\"'\\\\ \n\u{e9}]{0,6}", 0..5)) {
            let words: Vec<_> = words.into_iter().map(OsString::from).collect();
            prop_assert_eq!(split(&join(&words)), words);
        }
    }
}
