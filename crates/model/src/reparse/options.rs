//! `-fclone-reparse` and the flags that go with it.

/// Marks the run of the front end for one level, which prints its `Survey` and then its bitcode.
pub const LEVEL_FLAG: &str = "--tailor-level";

const DEFINE: &str = "-fclone-define";
const OPAQUE: &str = "-fclone-opaque";

/// A macro of the project's own, for a level and those above it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    pub level: String,
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The last of `-fclone-reparse` and `-fno-clone-reparse`.
    pub wanted: Option<bool>,
    /// `-fclone-native`, which the driver carries out.
    pub replaces_native: bool,
    pub defines: Vec<Define>,
    /// The types of which other files hold only pointers.
    pub opaque: Vec<String>,
    pub is_level: bool,
}

impl Options {
    pub fn is_on(&self) -> bool {
        self.wanted == Some(true)
    }

    /// A flag that has no effect, where nothing says that reparsing is off on purpose.
    pub fn idle_flag(&self) -> Option<&'static str> {
        let given = [(DEFINE, !self.defines.is_empty()), (OPAQUE, !self.opaque.is_empty())];
        let is_forgotten = self.wanted.is_none() && !self.replaces_native;
        given.into_iter().find_map(|(flag, is_given)| (is_given && is_forgotten).then_some(flag))
    }

    pub fn accept(&mut self, flag: &str, value: Option<&str>) -> Result<bool, String> {
        match (flag, value) {
            ("-fclone-reparse", None) => self.wanted = Some(true),
            ("-fno-clone-reparse", None) => self.wanted = Some(false),
            ("-fclone-native", None) => self.replaces_native = true,
            ("-fno-clone-native", None) => self.replaces_native = false,
            (DEFINE, _) => self.defines.push(Define::parse(value.unwrap_or_default())?),
            (OPAQUE, _) => self.opaque.extend(crate::list(flag, value)?),
            (LEVEL_FLAG, None) => self.is_level = true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether `-fclone-opaque` names this type. Keywords, scopes and template arguments may be left out.
    pub fn is_opaque(&self, qualified: &str) -> bool {
        self.opaque.iter().any(|given| {
            let keywords = ["struct ", "class ", "union ", "::"];
            let name = keywords.iter().fold(given.as_str(), |name, it| name.trim_start_matches(it));
            let scope = qualified.strip_suffix(crate::symbols::without_arguments(name).trim());
            scope.is_some_and(|scope| scope.is_empty() || scope.ends_with("::"))
        })
    }
}

impl Define {
    fn parse(text: &str) -> Result<Self, String> {
        let invalid =
            |cause| format!("invalid value in '{DEFINE}={}': {cause}", text.escape_debug());
        let (level, rest) =
            text.split_once(':').filter(|(level, _)| !level.is_empty()).ok_or_else(|| {
                invalid("expected LEVEL:NAME or LEVEL:NAME=VALUE, such as x86-64-v3:USE_AVX2")
            })?;
        let (name, value) = rest.split_once('=').unwrap_or((rest, "1"));
        let is_start = |c: char| c.is_alphabetic() || c == '_';
        if !name.starts_with(is_start) || !name.chars().all(|c| is_start(c) || c.is_ascii_digit()) {
            return Err(invalid("a macro's name must be an identifier"));
        }
        if value.contains(['\n', '\r']) {
            return Err(invalid("a macro's value must be one line"));
        }
        Ok(Self { level: level.to_owned(), name: name.to_owned(), value: value.to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_define_is_a_level_a_name_and_maybe_a_value() {
        let parts = |text| Define::parse(text).map(|it| [it.level, it.name, it.value].join("|"));
        assert_eq!(parts("avx2+fma:WIDE"), Ok("avx2+fma|WIDE|1".to_owned()));
        assert_eq!(parts("x86-64-v3:T=a::b=c"), Ok("x86-64-v3|T|a::b=c".to_owned()));
        assert_eq!(parts("x86-64-v3:T="), Ok("x86-64-v3|T|".to_owned()));
        for bad in ["", "WIDE", ":WIDE", "avx2:", "avx2:2X", "avx2:F(x)=x", "avx2:A=1\n#error"] {
            assert!(parts(bad).unwrap_err().contains(DEFINE), "{bad}");
        }
    }

    #[test]
    fn an_opaque_type_is_named_by_the_end_of_its_name() {
        let opaque = ["struct world", "geo::Mesh<8>"].map(str::to_owned).into();
        let options = Options { opaque, ..Options::default() };
        for (name, is_named) in [
            ("world", true),
            ("a::world", true),
            ("underworld", false),
            ("geo::Mesh", true),
            ("Mesh", false),
        ] {
            assert_eq!(options.is_opaque(name), is_named, "{name}");
        }
    }
}
