//! The one reader of clang's command line. The rest of the driver asks what it found.

mod languages;
mod values;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::slice;

pub use languages::InputLanguage;

/// Each argument keeps its words, so that clang gets them as they were given.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// One word, such as `-c`. So is `-DX=1`, whose value the driver has no use for.
    Flag(OsString),
    /// `name` is the same however the option is spelled. Of several values, this holds the last.
    Option {
        name: &'static str,
        value: OsString,
        words: Vec<OsString>,
    },
    Input {
        path: OsString,
        language: InputLanguage,
    },
}

impl Argument {
    pub fn words(&self) -> &[OsString] {
        match self {
            Self::Flag(word) | Self::Input { path: word, .. } => slice::from_ref(word),
            Self::Option { words, .. } => words,
        }
    }

    pub fn flag(&self) -> Option<&str> {
        match self {
            Self::Flag(word) => word.to_str(),
            _ => None,
        }
    }

    pub fn value_of(&self, option: &str) -> Option<&OsStr> {
        match self {
            Self::Option { name, value, .. } if *name == option => Some(value),
            _ => None,
        }
    }
}

/// Reads a command line whose response files are expanded. What is wrong in it is clang's to report.
pub fn scan(words: &[OsString]) -> Vec<Argument> {
    let (mut arguments, mut rest) = (Vec::new(), words);
    let (mut named, mut only_inputs) = (None, false);
    while let Some(word) = rest.first() {
        let argument = if only_inputs || word == "-" || !word.as_bytes().starts_with(b"-") {
            let language = named.unwrap_or_else(|| InputLanguage::by_ending(Path::new(word)));
            Argument::Input { path: word.clone(), language }
        } else {
            option(rest).unwrap_or_else(|| Argument::Flag(word.clone()))
        };
        if let Some(name) = argument.value_of("-x") {
            named = (name != "none").then(|| InputLanguage::by_name(name));
        }
        only_inputs |= word == "--";
        rest = &rest[argument.words().len()..];
        arguments.push(argument);
    }
    arguments
}

/// The option that these words start with, if they hold its value.
fn option(words: &[OsString]) -> Option<Argument> {
    let first = words.first()?.as_bytes();
    let (name, value, count) = match values::separate(first) {
        Some((name, count)) => (name, words.get(count)?.as_bytes(), count),
        None => values::joined(first).map(|(name, value)| (name, value, 0))?,
    };
    let value = OsStr::from_bytes(value).into();
    Some(Argument::Option { name, value, words: words[..=count].to_vec() })
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStringExt;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn assert_scans(table: &[(&str, &str)]) {
        let show = |argument: &Argument| match argument {
            Argument::Flag(word) => word.display().to_string(),
            Argument::Option { name, value, .. } => format!("{name}({})", value.display()),
            Argument::Input { path, language } => format!("{language:?}({})", path.display()),
        };
        for (line, expected) in table {
            let words: Vec<_> = line.split(' ').map(OsString::from).collect();
            assert_eq!(scan(&words).iter().map(show).collect::<Vec<_>>().join(" "), *expected);
        }
    }

    #[test]
    fn a_value_is_neither_a_flag_nor_an_input() {
        assert_scans(&[
            ("-DFILE=a.cl -D b.cl -c", "-DFILE=a.cl -D(b.cl) -c"),
            ("-Xlinker -E -o -- -S", "-Xlinker(-E) -o(--) -S"),
            ("-ivfsoverlay a.ll -Xarch_x86_64 -c", "-ivfsoverlay(a.ll) -Xarch_(-c)"),
            ("-sectcreate a b c.c d.c", "-sectcreate(c.c) C(d.c)"),
            ("a.c -o", "C(a.c) -o"),
        ]);
    }

    #[test]
    fn an_option_has_one_name() {
        assert_scans(&[
            ("-o a -ob --output c --output=d", "-o(a) -o(b) -o(c) -o(d)"),
            ("-MFa.d -MT b -MQc", "-MF(a.d) -MT(b) -MQ(c)"),
            ("-object -object-file-name=a -objects", "-object -object-file-name=a -o(bjects)"),
        ]);
    }

    #[test]
    fn an_input_has_the_language_of_x_or_of_its_ending() {
        assert_scans(&[
            (
                "a.ll b.C c.S d.ii e.o -",
                "Ir(a.ll) C(b.C) Assembly(c.S) Preprocessed(d.ii) Other(e.o) Other(-)",
            ),
            ("-x c a.ll -xir - -x none b.cl", "-x(c) C(a.ll) -x(ir) Ir(-) -x(none) OpenCl(b.cl)"),
            ("--language=c++-cpp-output a.c", "-x(c++-cpp-output) Preprocessed(a.c)"),
            ("--language assembler a.c", "-x(assembler) Other(a.c)"),
            ("-- -x -a.c", "-- Other(-x) C(-a.c)"),
        ]);
    }

    #[test]
    fn words_need_not_be_unicode() {
        let words = [b"-I\xff.c", b"-o\xff.o"].map(|word| OsString::from_vec(word.into()));
        let arguments = scan(&words);
        assert_eq!(arguments[0], Argument::Flag(words[0].clone()));
        assert_eq!(arguments[1].value_of("-o"), Some(OsStr::from_bytes(b"\xff.o")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() })]

        #[test]
        fn every_word_is_kept(words in prop::collection::vec(
            prop::string::bytes_regex(r"(-|--|-o|-x|--output=?|-segaddr|-Xarch_)?(a|(?-u:\xff))?").unwrap(),
            0..8,
        )) {
            let words: Vec<_> = words.into_iter().map(OsString::from_vec).collect();
            let kept: Vec<_> = scan(&words).iter().flat_map(Argument::words).cloned().collect();
            prop_assert_eq!(kept, words);
        }
    }
}
