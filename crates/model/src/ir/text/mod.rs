//! Translates between IR with `fpenv` syntax and IR that stock LLVM reads and writes.
//!
//! | Syntax | Stock form |
//! |---|---|
//! | `fpenv(...)` on an instruction | the attachment `!tailor.fpenv !{!"tailor.fpenv", !"fpenv(...)"}` |
//! | `fpenv(...)` on a call | the attribute `"tailor-fpenv"="fpenv(...)"` |
//! | `fixed_fpenv(...)` | `"tailor-fixed-fpenv"="fixed_fpenv(...)"` |
//! | `fpstatus_read` | `"tailor-fpstatus-read"` |
//! | `memory(fpenv: ...)` | an effect on `inaccessiblemem`, and `"tailor-fp-memory"="..."` to tell the three apart |

mod fields;
mod lexer;
mod memory;
mod printer;
mod reader;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

pub use memory::{Access, FpMemory};
pub use printer::print;
pub use reader::read;

use super::names;

const ENV_METADATA: &str = names::ENV_NODE.text;
const ENV_ATTRIBUTE: &str = names::ENV.text;
const FIXED_ATTRIBUTE: &str = names::FIXED_ENV.text;
const STATUS_ATTRIBUTE: &str = names::STATUS_READ.text;
const MEMORY_ATTRIBUTE: &str = names::FP_MEMORY.text;

/// Whether a file is bitcode, bare or in its wrapper, and not text.
pub fn is_bitcode(contents: &[u8]) -> bool {
    contents.starts_with(b"BC\xc0\xde") || contents.starts_with(b"\xde\xc0\x17\x0b")
}

/// Whether the text names its target.
pub fn has_triple(source: &[u8]) -> bool {
    lexer::Lexer::new(source).any(|token| token.is("triple"))
}

/// A fault in the text. Lines and columns count from one, and columns count bytes, as LLVM's do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: error: {message}")]
pub struct Error {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Error {
    /// The error as compilers show one: its place, then the line and a caret.
    pub fn render(&self, file: &str, source: &[u8]) -> String {
        let line = source
            .split(|&byte| byte == b'\n')
            .nth(self.line.saturating_sub(1))
            .unwrap_or_default();
        let before =
            String::from_utf8_lossy(&line[..line.len().min(self.column.saturating_sub(1))]);
        let indent = before.replace(|c| c != '\t', " ");
        format!("{file}:{self}\n{}\n{indent}^", String::from_utf8_lossy(line).trim_end())
    }
}

/// A fault at a byte offset.
#[derive(Debug)]
struct Fault(usize, String);

/// Text with some ranges replaced, in ascending order. It borrows the source until the first replacement.
struct Rewrite<'a> {
    source: &'a [u8],
    output: Vec<u8>,
    copied: usize,
}

impl<'a> Rewrite<'a> {
    fn new(source: &'a [u8]) -> Self {
        Self { source, output: Vec::new(), copied: 0 }
    }

    fn replace(&mut self, range: Range<usize>, text: &[u8]) {
        self.output.extend_from_slice(&self.source[self.copied..range.start]);
        self.output.extend_from_slice(text);
        self.copied = range.end;
    }

    fn finish(mut self) -> Cow<'a, [u8]> {
        if self.copied == 0 {
            return Cow::Borrowed(self.source);
        }
        self.output.extend_from_slice(&self.source[self.copied..]);
        Cow::Owned(self.output)
    }
}
