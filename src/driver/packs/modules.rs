//! C++20 module units, in which nothing may stand before the first line. A pack's header goes
//! into the global module fragment there, which the driver opens ahead of the file.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opening {
    /// The file is no module unit.
    Plain,
    /// `export module m;` or `module m;`
    Declaration,
    /// `module;`
    Fragment,
}

/// Lines to go before the headers.
pub const OPEN_FRAGMENT: &str = "#if __cplusplus > 201703L\nmodule;\n#endif";

/// Lines to go after them, if the file opens a fragment too. Its `module` then declares nothing.
pub const JOIN_FRAGMENT: &str = r#"#if __cplusplus > 201703L
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Weverything"
#pragma push_macro("module")
#define module _Pragma("pop_macro(\"module\")") static_assert(true)
#pragma clang diagnostic pop
#endif"#;

impl Opening {
    pub fn of_file(path: &Path) -> Self {
        // A pipe can be read only once, and clang reports a file that cannot be read.
        let text = path.is_file().then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
        Self::of(String::from_utf8_lossy(&text).trim_start_matches('\u{feff}'))
    }

    fn of(text: &str) -> Self {
        let text = skip_blanks(text);
        match after_word(after_word(text, "export").unwrap_or(text), "module") {
            Some(rest) if rest.starts_with(';') => Self::Fragment,
            Some(rest) if rest.starts_with(is_in_word) => Self::Declaration,
            _ => Self::Plain,
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    text.strip_prefix(word).filter(|rest| !rest.starts_with(is_in_word)).map(skip_blanks)
}

/// Skips white space, comments, line markers and pragmas.
fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let is_harmless = |directive: &str| {
            directive.starts_with(|c: char| c.is_ascii_digit())
                || ["line", "pragma"].iter().any(|name| directive.starts_with(name))
        };
        let (rest, end) = match text.strip_prefix("/*") {
            Some(comment) => (comment, "*/"),
            None if text.starts_with("//") => (text, "\n"),
            None if text.strip_prefix('#').map(str::trim_start).is_some_and(is_harmless) => {
                (text, "\n")
            }
            None => return text,
        };
        text = rest.split_once(end).map_or("", |(_, after)| after);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_tokens_tell_a_module_unit() {
        for (text, opening) in [
            ("// a\n/* b */ export /**/ module m;", Opening::Declaration),
            ("module m:part;", Opening::Declaration),
            ("# 1 \"a.cppm\"\nmodule ;", Opening::Fragment),
            ("#if 0\nmodule;\n#endif", Opening::Plain),
            ("modules x;", Opening::Plain),
            ("/* module;", Opening::Plain),
        ] {
            assert_eq!(Opening::of(text), opening, "{text}");
        }
    }
}
