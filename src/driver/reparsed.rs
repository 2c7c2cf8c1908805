//! What `-fclone-reparse` reads at other levels, which the baseline's preprocessed text leaves out.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::Result;

use super::Name;
use super::scan::Argument;

/// Options that only say how preprocessed text, or a list of dependencies, is printed.
const PRINTING: [&str; 11] = [
    "-E",
    "-P",
    "-C",
    "-CC",
    "-c",
    "-MD",
    "-MMD",
    "-MP",
    "-fminimize-whitespace",
    "-frewrite-includes",
    "-fdirectives-only",
];
const PRINTING_WITH_VALUE: [&str; 4] = ["-o", "-MF", "-MT", "-MQ"];

/// Every file that the compile of this `-E` command's source reads, and its flags as one text.
/// Text that does not compile has no object to cache, and gives nothing.
pub fn sources(name: &Name, given: &[Argument]) -> Result<Option<(Vec<PathBuf>, Vec<u8>)>> {
    let kept = given.iter().filter(|argument| !is_for_printing(argument));
    let flags: Vec<_> = kept.flat_map(Argument::words).cloned().collect();
    let listing = "-w -S -emit-llvm -Xclang -disable-llvm-passes -o /dev/null -MD -MF - -MT object";
    let line = listing.split(' ').map(OsString::from).chain(flags.iter().cloned());
    let done = super::command(name.clone(), line.collect())?.stdin(Stdio::null()).output()?;
    let flags = flags.join("\0".as_ref()).into_vec();
    Ok(done.status.success().then(|| (prerequisites(&done.stdout), flags)))
}

fn is_for_printing(argument: &Argument) -> bool {
    match argument {
        Argument::Flag(flag) => {
            PRINTING.iter().any(|known| flag == known)
                || flag.as_encoded_bytes().starts_with(b"-Wp,-M")
        }
        Argument::Option { name, .. } => PRINTING_WITH_VALUE.contains(name),
        Argument::Input { .. } => false,
    }
}

/// The files after the colon in a Make rule, as clang escapes them.
fn prerequisites(rule: &[u8]) -> Vec<PathBuf> {
    let (mut words, mut bytes) = (vec![Vec::new()], rule.iter().copied().peekable());
    while let Some(byte) = bytes.next() {
        let literal = match byte {
            b'\\' if bytes.next_if_eq(&b'\n').is_some() => None,
            b'\\' => bytes.next_if(|next| b" #".contains(next)).or(Some(byte)),
            b'$' => bytes.next_if_eq(&b'$').or(Some(byte)),
            b' ' | b'\n' => None,
            _ => Some(byte),
        };
        match literal.zip(words.last_mut()) {
            Some((byte, word)) => word.push(byte),
            None => words.push(Vec::new()),
        }
    }
    let files = words.into_iter().filter(|word| !word.is_empty()).skip(1);
    files.map(|word| OsString::from_vec(word).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_in_a_rule_are_undone() {
        let files = prerequisites(b"object: a\\ b.c \\\n  c$$\\#.h\n");
        assert_eq!(files, ["a b.c", "c$#.h"].map(PathBuf::from));
    }
}
