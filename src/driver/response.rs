//! Response files (`@file`), which may hold tailor's flags as well as clang's.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use anyhow::{Result, bail};

use super::Name;
use crate::memory_file::memory_file;

const MAX_DEPTH: usize = 32;

/// Longer command lines go to clang in a file. Linux promises 128 KiB, with the environment.
const MAX_COMMAND_LINE: usize = 32 << 10;

type Split = fn(&[u8]) -> Vec<OsString>;

/// Replaces each `@file` by its arguments. What cannot be read here is left for clang to judge.
pub fn expand(name: &Name, arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    // As in clang, only the command line itself can choose the quoting.
    let last = |option| arguments.iter().rev().find_map(|word| word.to_str()?.strip_prefix(option));
    let is_windows = match last("--rsp-quoting=") {
        Some(quoting) => quoting == "windows",
        None => last("--driver-mode=").unwrap_or(name.mode()) == "cl",
    };
    let mut expanded = Vec::new();
    expand_into(&mut expanded, arguments, if is_windows { split_windows } else { split }, 0)?;
    Ok(expanded)
}

fn expand_into(
    expanded: &mut Vec<OsString>,
    arguments: Vec<OsString>,
    split: Split,
    depth: usize,
) -> Result<()> {
    for argument in arguments {
        let path =
            argument.as_bytes().strip_prefix(b"@").map(|path| Path::new(OsStr::from_bytes(path)));
        match path.and_then(|path| decode(std::fs::read(path).ok()?)) {
            Some(_) if depth == MAX_DEPTH => {
                bail!("response file {} includes itself", argument.display())
            }
            Some(text) => expand_into(expanded, split(&text), split, depth + 1)?,
            None => expanded.push(argument),
        }
    }
    Ok(())
}

/// Converts UTF-16, which a byte order mark shows, and drops the mark.
fn decode(text: Vec<u8>) -> Option<Vec<u8>> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match &text[..] {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        _ if text.contains(&0) => return None,
        [0xef, 0xbb, 0xbf, rest @ ..] => return Some(rest.to_vec()),
        _ => return Some(text),
    };
    let (pairs, []) = rest.as_chunks() else { return None };
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    String::from_utf16(&units).ok().map(String::into_bytes).filter(|text| !text.contains(&0))
}

/// Splits as clang does: at white space, with both kinds of quotes, and backslashes anywhere.
pub fn split(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.iter().copied();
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

/// Splits as Windows does: only `"` quotes, and backslashes are special only before it.
fn split_windows(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.iter().copied().peekable();
    let (mut arguments, mut word, mut is_quoted) = (Vec::new(), None::<Vec<u8>>, false);
    while let Some(byte) = bytes.next() {
        if !is_quoted && b" \t\r\n".contains(&byte) {
            arguments.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match byte {
            b'\\' => {
                let count = 1 + std::iter::from_fn(|| bytes.next_if_eq(&byte)).count();
                let escapes = bytes.peek() == Some(&b'"');
                word.resize(word.len() + if escapes { count / 2 } else { count }, byte);
                word.extend(bytes.next_if(|_| escapes && count % 2 == 1));
            }
            b'"' if is_quoted && bytes.next_if_eq(&byte).is_some() => word.push(byte),
            b'"' => is_quoted = !is_quoted,
            _ => word.push(byte),
        }
    }
    arguments.into_iter().chain(word).map(OsString::from_vec).collect()
}

pub fn join(arguments: &[OsString]) -> Vec<u8> {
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
    Ok(vec!["--rsp-quoting=posix".into(), argument])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn quotes_backslashes_and_windows_text() {
        let text = "\u{feff}-O2\r\n'a b' \"c\\\"d\"e\\ f\t-DX='\"'";
        assert_eq!(split(&decode(text.into()).unwrap()), ["-O2", "a b", "c\"de f", "-DX=\""]);
    }

    #[test]
    fn windows_quoting() {
        let text = br#"a\b 'c "d e\\" f\"g "h""i" """#;
        assert_eq!(split_windows(text), [r"a\b", "'c", r"d e\", "f\"g", "h\"i", ""]);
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
