//! `-fclone-reparse`: comparing what the front end makes of one file at several levels.

use std::collections::{BTreeSet, HashMap};

/// Has a run of the front end print its [`Boundary`] and a zero byte ahead of its output.
pub const LEVEL_FLAG: &str = "--tailor-print-boundary";

/// Ends every message about levels that disagree.
pub const CURE: &str = "make it the same at every level (for Eigen, -DEIGEN_MAX_ALIGN_BYTES=64), \
    keep it inside the file's own functions, or compile this file without -fclone-reparse";

/// The output of `clang -E`.
pub struct Preprocessed(pub Vec<u8>);

struct Marker {
    line: usize,
    file: String,
    is_system: bool,
}

impl Marker {
    /// Reads `# 12 "file" 1 3`.
    fn parse(line: &[u8]) -> Option<Self> {
        let (number, rest) =
            std::str::from_utf8(line.strip_prefix(b"# ")?).ok()?.split_once(" \"")?;
        let (file, flags) = rest.rsplit_once('"')?;
        Some(Self {
            line: number.parse().ok()?,
            file: unescape(file),
            is_system: flags.contains('3'),
        })
    }
}

fn unescape(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while let [byte, tail @ ..] = rest {
        let octal = tail
            .get(..3)
            .and_then(|digits| u8::from_str_radix(std::str::from_utf8(digits).ok()?, 8).ok());
        let (byte, used) = match (byte, octal, tail.first()) {
            (b'\\', Some(code), _) => (code, 3),
            (b'\\', None, Some(b't')) => (b'\t', 1),
            (b'\\', None, Some(b'n')) => (b'\n', 1),
            (b'\\', None, Some(&next)) => (next, 1),
            _ => (*byte, 0),
        };
        bytes.push(byte);
        rest = &tail[used..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Preprocessed {
    fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.0.split(|&byte| byte == b'\n')
    }

    /// The lines that hold tokens, each with its index among all lines.
    fn code(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.lines()
            .map(<[u8]>::trim_ascii)
            .enumerate()
            .filter(|(_, line)| !line.is_empty() && !line.starts_with(b"# "))
    }

    /// The file and line at which this text first departs from another, if it does.
    pub fn first_difference(&self, other: &Self) -> Option<(String, usize)> {
        let mut theirs = other.code().map(|(_, line)| line);
        let differing =
            self.code().find(|&(_, line)| theirs.next() != Some(line)).map(|(index, _)| index);
        let index = differing.or_else(|| theirs.next().map(|_| self.lines().count()))?;
        let markers = self
            .lines()
            .take(index)
            .enumerate()
            .filter_map(|(at, line)| Some((at, Marker::parse(line)?)));
        Some(markers.last().map_or_else(Default::default, |(at, marker)| {
            (marker.file, marker.line + (index - at - 1))
        }))
    }

    /// Every file that was read, and whether it is a system header.
    pub fn files(&self) -> BTreeSet<(String, bool)> {
        let markers =
            self.lines().filter_map(Marker::parse).filter(|marker| !marker.file.starts_with('<'));
        markers.map(|marker| (marker.file, marker.is_system)).collect()
    }
}

/// The functions, variables and types that a file shares with other files, as the front end
/// writes them: on each line a thing, its shape, a source location and how it is shared.
pub struct Boundary<'t> {
    facts: Vec<Fact<'t>>,
    /// Overloads give one name several shapes.
    shapes: HashMap<&'t str, BTreeSet<&'t str>>,
}

struct Fact<'t> {
    thing: &'t str,
    shape: &'t str,
    place: u32,
    route: &'t str,
}

impl<'t> Boundary<'t> {
    pub fn parse(text: &'t str) -> Self {
        let fact = |line: &'t str| {
            let mut fields = line.split('\t');
            Some(Fact {
                thing: fields.next()?,
                shape: fields.next()?,
                place: fields.next()?.parse().ok()?,
                route: fields.next()?,
            })
        };
        let facts: Vec<_> = text.lines().filter_map(fact).collect();
        let mut shapes: HashMap<_, BTreeSet<_>> = HashMap::new();
        for fact in &facts {
            shapes.entry(fact.thing).or_default().insert(fact.shape);
        }
        Self { facts, shapes }
    }

    /// The place and the message of the first thing that `level` gives another shape.
    /// A level may use more or fewer overloads of a name, but not others in their place.
    pub fn disagreement(&self, other: &Self, level: &str) -> Option<(u32, String)> {
        self.facts.iter().find_map(|Fact { thing, shape, place, route }| {
            let theirs = other.shapes.get(thing).filter(|theirs| !theirs.contains(shape))?;
            let instead = theirs.difference(&self.shapes[thing]).next()?;
            Some((*place, format!("-fclone-reparse: {thing}{route} is {shape} at the baseline but {instead} at {level}; {CURE}")))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Preprocessed {
        Preprocessed(text.into())
    }

    #[test]
    fn only_tokens_make_a_difference() {
        let base = text("# 400 \"<built-in>\" 3\n# 7 \"a.h\" 1\nint a;\n\nint b;\n");
        assert_eq!(
            base.first_difference(&text("# 430 \"<built-in>\" 3\nint a;\n# 9 \"a.h\"\n int b;\n")),
            None
        );
        assert_eq!(base.first_difference(&text("int a;\nint c;\n")), Some(("a.h".into(), 9)));
        assert!(base.first_difference(&text("int a;\nint b;\nint c;\n")).is_some());
    }

    #[test]
    fn file_names_are_unescaped() {
        let files = text(
            "# 1 \"<built-in>\"\n# 1 \"caf\\303\\251 \\\"x\\\".h\" 1\n# 1 \"/usr/b.h\" 1 3 4\n",
        )
        .files();
        assert_eq!(
            files,
            [("/usr/b.h".to_owned(), true), ("caf\u{e9} \"x\".h".to_owned(), false)].into()
        );
    }

    #[test]
    fn another_overload_is_no_disagreement_but_a_changed_one_is() {
        let base = Boundary::parse("'f'\tint (int)\t5\t\n");
        assert_eq!(
            base.disagreement(
                &Boundary::parse("'f'\tint (int)\t9\t\n'f'\tint (long)\t9\t\n"),
                "v3"
            ),
            None
        );
        assert_eq!(base.disagreement(&Boundary::parse(""), "v3"), None);
        let (place, message) =
            base.disagreement(&Boundary::parse("'f'\tint (long)\t9\t\n"), "v3").unwrap();
        assert_eq!(place, 5);
        assert!(message.contains("'f' is int (int) at the baseline but int (long) at v3"));
    }
}
