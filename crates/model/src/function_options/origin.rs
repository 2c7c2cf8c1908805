//! Where a function's target came from, if not from its own attribute alone.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A pragma in force where its header was included. Its author asked for no target.
    Borrowed,
    /// A pragma of the main file, or one on top of a borrowed target.
    File,
    /// A pragma of its own header, which every file that includes it sees.
    Header,
    /// The function around it.
    Lambda,
    /// A pragma adds to a `target` attribute.
    Attribute,
}

impl Origin {
    pub(crate) const NAMES: [(Self, &str); 5] = [
        (Self::Borrowed, "borrowed"),
        (Self::File, "file"),
        (Self::Header, "header"),
        (Self::Lambda, "lambda"),
        (Self::Attribute, "attribute"),
    ];

    /// The origin of a pragma's `target`. `outside` is the target where the function's header was
    /// included, and `is_shared` says that other files may have the function too. A file of plain
    /// functions is included under a pragma in order to give them its target.
    pub fn of_pragma(target: &str, outside: Option<&str>, is_shared: bool) -> Self {
        match outside {
            Some("") => Self::Header,
            Some(outside) if is_shared && outside == target => Self::Borrowed,
            _ => Self::File,
        }
    }

    /// Whether nobody asked for this target on this function, so that it may do without.
    pub fn is_loose(self) -> bool {
        matches!(self, Self::Borrowed | Self::Lambda)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shared_function_borrows_and_only_an_unchanged_target() {
        for (outside, is_shared, origin) in [
            (None, true, Origin::File),
            (Some(""), true, Origin::Header),
            (Some("avx2"), true, Origin::Borrowed),
            (Some("avx2"), false, Origin::File),
            (Some("sse4.1"), true, Origin::File),
        ] {
            assert_eq!(Origin::of_pragma("avx2", outside, is_shared), origin);
        }
    }
}
