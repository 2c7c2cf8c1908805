//! tailor's own flags. The commands pick them out of a command line and hand them to the
//! plugins in one environment variable, where the same code reads them again.

use crate::{fp, journal, julia, list, packs, reparse, suggestion};

/// The variable that carries the flags to the plugins.
pub const VARIABLE: &str = "TAILOR_PLUGIN_FLAGS";

/// Asks the pipeline for finished code. Without it, as in `opt`, the pipeline only optimizes.
pub const FINISH_FLAG: &str = "--tailor-finish";

/// Stands for `-Os` (1) or `-Oz` (2) in a linker, which has no such levels.
pub const SIZE_FLAG: &str = "--tailor-size";

const SEPARATOR: char = '\x1f';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloneMode {
    /// Only what the source or `-fhotspot` marks.
    Marked,
    /// Also what will gain.
    Auto,
    /// Every function that can be cloned, and every clone is kept.
    All,
}

const CLONE_MODES: [(&str, CloneMode); 3] =
    [("auto", CloneMode::Auto), ("marked", CloneMode::Marked), ("all", CloneMode::All)];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub finish: bool,
    pub size_level: u8,
    pub clone: Option<CloneMode>,
    pub clone_targets: Option<Vec<String>>,
    pub hotspots: Vec<String>,
    pub reparse: reparse::Options,
    /// The file in which `tailor report` collects notes.
    pub journal: Option<String>,
    pub julia: julia::Options,
    pub fp: fp::Options,
    pub packs: packs::Options,
    accepted: Vec<String>,
}

impl Options {
    /// Reads one argument, and says whether it was one of tailor's flags.
    pub fn accept(&mut self, argument: &str) -> Result<bool, String> {
        let is_ours = self.accept_cloning(argument)?
            || self.julia.accept(argument)?
            || self.fp.accept(argument)?
            || self.packs.accept(argument)?;
        if is_ours {
            if argument.contains(SEPARATOR) {
                return Err(format!("{argument:?} holds a control character"));
            }
            self.accepted.push(argument.to_owned());
        }
        Ok(is_ours)
    }

    fn accept_cloning(&mut self, argument: &str) -> Result<bool, String> {
        let (flag, value) =
            argument.split_once('=').map_or((argument, None), |(f, v)| (f, Some(v)));
        match (flag, value) {
            (FINISH_FLAG, None) => self.finish = true,
            (SIZE_FLAG, Some(level)) => self.size_level = level.parse().unwrap_or_default(),
            ("-fclone", None) => self.clone = Some(CloneMode::Auto),
            ("-fno-clone", None) => self.clone = Some(CloneMode::Marked),
            ("-fclone", Some(mode)) => self.clone = Some(clone_mode(mode)?),
            (journal::FLAG, Some(path)) => self.journal = Some(path.to_owned()),
            ("-fclone-targets", _) => self.clone_targets = Some(list(flag, value)?),
            ("-fhotspot", _) => self.hotspots.extend(list(flag, value)?),
            _ => return self.reparse.accept(flag, value),
        }
        Ok(true)
    }

    /// The mode asked for, or else the default for `-O<speed>` and the `-Os` or `-Oz` in `size`.
    pub fn clone_mode(&self, speed: u8, size: u8) -> CloneMode {
        let default = if speed >= 2 && size == 0 { CloneMode::Auto } else { CloneMode::Marked };
        self.clone.unwrap_or(default)
    }

    /// The accepted flags, as the value of [`VARIABLE`].
    pub fn encode(&self) -> String {
        self.accepted.join(SEPARATOR.encode_utf8(&mut [0; 4]))
    }

    pub fn decode(text: &str) -> Result<Self, String> {
        let mut options = Self::default();
        for argument in text.split(SEPARATOR).filter(|argument| !argument.is_empty()) {
            if !options.accept(argument)? {
                return Err(format!("unknown flag '{argument}' in {VARIABLE}"));
            }
        }
        Ok(options)
    }
}

fn clone_mode(name: &str) -> Result<CloneMode, String> {
    let found = CLONE_MODES.iter().find(|(known, _)| *known == name);
    found.map(|&(_, mode)| mode).ok_or_else(|| {
        let hint = suggestion(name, CLONE_MODES.map(|(known, _)| known));
        format!("invalid value '{name}' in '-fclone={name}': expected auto, marked or all{hint}")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(arguments: &[&str]) -> Result<Options, String> {
        let mut options = Options::default();
        for argument in arguments {
            options.accept(argument)?;
        }
        Ok(options)
    }

    #[test]
    fn the_default_mode_follows_the_optimization_level() {
        let mode = |speed, size| Options::default().clone_mode(speed, size);
        assert_eq!([mode(2, 0), mode(3, 0)], [CloneMode::Auto; 2]);
        assert_eq!([mode(0, 0), mode(1, 0), mode(2, 1), mode(2, 2)], [CloneMode::Marked; 4]);
    }

    #[test]
    fn the_last_mode_wins_and_hotspots_add_up() {
        let flags = ["-fclone=all", "-fhotspot=f, g<int, 2>", "-fno-clone", "-fhotspot=h,"];
        let options = parse(&flags).unwrap();
        assert_eq!(options.clone_mode(3, 0), CloneMode::Marked);
        assert_eq!(options.hotspots, ["f", "g<int, 2>", "h"]);
    }

    #[test]
    fn bad_values_are_named() {
        assert!(parse(&["-fclone=al"]).unwrap_err().ends_with("did you mean 'all'?"));
        assert!(parse(&["-fclone-targets="]).unwrap_err().contains("-fclone-targets="));
        assert!(parse(&["-fhotspot"]).unwrap_err().contains("-fhotspot="));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn accepted_flags_reach_the_plugin_unchanged(
            flags in prop::collection::vec("(-fclone|-fhotspot|-fclone-targets|-O2)(=(all|.{0,9}))?", 0..5),
        ) {
            if let Ok(options) = parse(&flags.iter().map(String::as_str).collect::<Vec<_>>()) {
                prop_assert_eq!(Options::decode(&options.encode()), Ok(options));
            }
        }
    }
}
