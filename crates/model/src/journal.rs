//! What the compiles of a build note for `tailor report`. They all append to one file.

use std::fs::OpenOptions;
use std::io::Write;

/// Names that file, in the plugins' flags.
pub const FLAG: &str = "--tailor-journal";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    /// 0 if it is not known.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A source file was compiled, with this flag if it was for the building machine.
    Compiled { source: String, output: String, native: Option<String> },
    /// A clone, under a key that is the same in every file that holds it.
    Cloned { output: String, is_object: bool, symbol: String, key: String, bytes: u64 },
    /// Code that may gain and has no clone. `work` is about how many instructions run for each call.
    Missed { place: Place, function: String, cause: String, cure: String, work: u64 },
    /// A test of a macro that comes out otherwise at a level.
    Tested { place: Place, name: String, level: String },
}

impl Note {
    /// One write in append mode, so that parallel compiles do not mix their notes.
    pub fn append_all(notes: &[Self], journal: &str) -> std::io::Result<()> {
        let bytes: Vec<_> = notes.iter().flat_map(Self::encode).collect();
        OpenOptions::new().append(true).open(journal)?.write_all(&bytes)
    }

    /// Each field ends in a zero byte, and the first says how many follow.
    fn encode(&self) -> Vec<u8> {
        let fields: &[&dyn ToString] = match self {
            Self::Compiled { source, output, native } => {
                &[&"compiled", source, output, &native.clone().unwrap_or_default()]
            }
            Self::Cloned { output, is_object, symbol, key, bytes } => {
                &[&"cloned", output, is_object, symbol, key, bytes]
            }
            Self::Missed { place, function, cause, cure, work } => {
                &[&"missed", &place.file, &place.line, function, cause, cure, work]
            }
            Self::Tested { place, name, level } => {
                &[&"tested", &place.file, &place.line, name, level]
            }
        };
        fields
            .iter()
            .flat_map(|field| field.to_string().into_bytes().into_iter().chain([0]))
            .collect()
    }

    /// Stops at the first note that is cut short.
    pub fn decode_all(journal: &str) -> Vec<Self> {
        let mut fields = journal.split_terminator('\0').map(str::to_owned);
        std::iter::from_fn(|| Self::decode(&mut || fields.next())).collect()
    }

    fn decode(next: &mut impl FnMut() -> Option<String>) -> Option<Self> {
        let kind = next()?;
        let first = next()?;
        Some(match kind.as_str() {
            "compiled" => Self::Compiled {
                source: first,
                output: next()?,
                native: Some(next()?).filter(|it| !it.is_empty()),
            },
            "cloned" => Self::Cloned {
                output: first,
                is_object: next()?.parse().ok()?,
                symbol: next()?,
                key: next()?,
                bytes: next()?.parse().ok()?,
            },
            "missed" => Self::Missed {
                place: Place { file: first, line: next()?.parse().ok()? },
                function: next()?,
                cause: next()?,
                cure: next()?,
                work: next()?.parse().ok()?,
            },
            _ => Self::Tested {
                place: Place { file: first, line: next()?.parse().ok()? },
                name: next()?,
                level: next()?,
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_survive_the_journal() {
        let (text, place) = (|| "a\tb\n".to_owned(), || Place { file: "c d.h".into(), line: 7 });
        let notes = [
            Note::Compiled { source: text(), output: text(), native: None },
            Note::Cloned {
                output: text(),
                is_object: true,
                symbol: "f".into(),
                key: String::new(),
                bytes: 9,
            },
            Note::Missed {
                place: place(),
                function: "g".into(),
                cause: text(),
                cure: "h".into(),
                work: 3,
            },
            Note::Tested { place: place(), name: "M".into(), level: "v3".into() },
        ];
        let journal = String::from_utf8(notes.iter().flat_map(Note::encode).collect()).unwrap();
        assert_eq!(Note::decode_all(&journal), notes);
        assert_eq!(Note::decode_all(&journal[..journal.len() - 3]), notes[..3]);
    }
}
