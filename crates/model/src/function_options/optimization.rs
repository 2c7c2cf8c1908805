//! The options of `optimize` and its pragma, and what a list of them comes to.

use super::{Reading, items, nearest, polarity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    O0,
    O1,
    O2,
    O3,
    Os,
    Oz,
}

impl Level {
    /// The level of `-O<speed>`, with 1 in `size` for `-Os` and 2 for `-Oz`.
    pub fn of(speed: u8, size: u8) -> Self {
        match (speed, size) {
            (_, 1) => Self::Os,
            (_, 2..) => Self::Oz,
            (0, _) => Self::O0,
            (1, _) => Self::O1,
            (2, _) => Self::O2,
            _ => Self::O3,
        }
    }

    /// Whether this level runs passes that `other` leaves out.
    pub fn does_more_than(self, other: Self) -> bool {
        let effort = |level| {
            [Self::O0, Self::O1, Self::Oz, Self::Os, Self::O2, Self::O3]
                .iter()
                .position(|&at| at == level)
        };
        effort(self) > effort(other)
    }

    /// Whether clang unrolls and vectorizes loops at this level.
    pub fn transforms_loops(self) -> bool {
        matches!(self, Self::O2 | Self::O3 | Self::Os)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contraction {
    Off,
    /// Within an expression.
    On,
    Fast,
}

/// One thing that an option turns on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Unroll,
    VectorizeLoops,
    VectorizeBlocks,
    Wrap,
    WrapPointers,
    StrictAliasing,
    Reassociate,
    Reciprocal,
    Approximate,
    FiniteOnly,
    SignedZeros,
    MathErrno,
    LimitedRange,
    StackProtector,
    LoopIdioms,
    OmitFramePointer,
    Inline,
    JumpTables,
    SiblingCalls,
    ClearDirection,
    Estimates,
}
use Switch::*;

const SWITCHES: usize = Estimates as usize + 1;

/// Each option, the switches that it turns on, and those that it turns off. `no-` swaps the two.
type Entry = (&'static str, &'static [Switch], &'static [Switch]);

const OPTIONS: &[Entry] = &[
    ("unroll-loops", &[Unroll], &[]),
    ("unroll-all-loops", &[Unroll], &[]),
    ("tree-vectorize", &[VectorizeLoops, VectorizeBlocks], &[]),
    ("tree-loop-vectorize", &[VectorizeLoops], &[]),
    ("tree-slp-vectorize", &[VectorizeBlocks], &[]),
    ("wrapv", &[Wrap], &[]),
    ("wrapv-pointer", &[WrapPointers], &[]),
    ("strict-overflow", &[], &[Wrap, WrapPointers]),
    ("strict-aliasing", &[StrictAliasing], &[]),
    (
        "fast-math",
        &[Reassociate, Reciprocal, Approximate, FiniteOnly, LimitedRange],
        &[SignedZeros, MathErrno],
    ),
    ("unsafe-math-optimizations", &[Reassociate, Reciprocal, Approximate], &[SignedZeros]),
    ("associative-math", &[Reassociate], &[]),
    ("reciprocal-math", &[Reciprocal], &[]),
    ("approx-func", &[Approximate], &[]),
    ("finite-math-only", &[FiniteOnly], &[]),
    ("signed-zeros", &[SignedZeros], &[]),
    ("math-errno", &[MathErrno], &[]),
    ("omit-frame-pointer", &[OmitFramePointer], &[]),
    ("stack-protector", &[StackProtector], &[]),
    ("tree-loop-distribute-patterns", &[LoopIdioms], &[]),
    ("inline", &[Inline], &[]),
    ("jump-tables", &[JumpTables], &[]),
    ("optimize-sibling-calls", &[SiblingCalls], &[]),
];

/// Settings that only a target option gives.
const FROM_TARGET: &[Entry] = &[("cld", &[ClearDirection], &[]), ("recip", &[Estimates], &[])];

/// Options that clang settles for the whole file before the passes see a function.
const PER_FILE: [&str; 11] = [
    "wrapv",
    "wrapv-pointer",
    "strict-overflow",
    "strict-aliasing",
    "math-errno",
    "inline",
    "trapping-math",
    "rounding-math",
    "signaling-nans",
    "cx-limited-range",
    "trapv",
];

/// What a function's options ask for. Whatever is `None` stays as the command line has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub level: Option<Level>,
    pub contraction: Option<Contraction>,
    pub vector_width: Option<String>,
    switches: [Option<bool>; SWITCHES],
}

impl Settings {
    /// Later options override earlier ones.
    pub fn parse(list: &str) -> Self {
        let mut settings = Self::default();
        for option in items(list) {
            if let Some(width) = option.strip_prefix("prefer-vector-width=") {
                settings.vector_width = Some(width.to_owned());
            } else if !settings.accept(option) {
                settings.flip(FROM_TARGET, option);
            }
        }
        settings
    }

    pub fn get(&self, switch: Switch) -> Option<bool> {
        self.switches[switch as usize]
    }

    /// The switch, or else what the function's own level implies for it.
    pub fn loop_switch(&self, switch: Switch) -> Option<bool> {
        self.get(switch).or(self.level.map(Level::transforms_loops))
    }

    /// What happens to the function's loops in a file of this level. Inlined into a caller with
    /// another plan, they would be treated by that.
    pub fn loop_plan(&self, file: Level) -> impl PartialEq + use<> {
        let is_on = |switch| self.loop_switch(switch).unwrap_or(file.transforms_loops());
        let is_small = matches!(self.level.unwrap_or(file), Level::Os | Level::Oz);
        let unrolls_more = self.get(Unroll) == Some(true);
        (
            [VectorizeLoops, VectorizeBlocks].map(is_on),
            unrolls_more,
            is_small,
            self.vector_width.clone(),
        )
    }

    /// Whether the function is to be vectorized, and the file's pipeline may not do it.
    pub fn needs_own_vectorizers(&self, file: Level) -> bool {
        // `-fno-vectorize` can take them out of any level.
        let wants = |switch| {
            if file.transforms_loops() { self.get(switch) } else { self.loop_switch(switch) }
        };
        [VectorizeLoops, VectorizeBlocks].into_iter().any(|switch| wants(switch) == Some(true))
    }

    /// Whether the function may compute something else than it would without these options.
    pub fn changes_meaning(&self) -> bool {
        let switches = [Wrap, WrapPointers, StrictAliasing, MathErrno];
        self.relaxes_math()
            || self.tightens_math()
            || switches.into_iter().any(|switch| self.get(switch).is_some())
    }

    /// Whether some option lets floating-point results change.
    pub fn relaxes_math(&self) -> bool {
        self.sets_math(true) || self.contraction == Some(Contraction::Fast)
    }

    /// Whether some option takes such a licence away.
    pub fn tightens_math(&self) -> bool {
        self.sets_math(false)
            || matches!(self.contraction, Some(Contraction::Off | Contraction::On))
    }

    fn sets_math(&self, relaxed: bool) -> bool {
        let licences = [Reassociate, Reciprocal, Approximate, FiniteOnly];
        licences.into_iter().any(|switch| self.get(switch) == Some(relaxed))
            || self.get(SignedZeros) == Some(!relaxed)
    }

    fn accept(&mut self, option: &str) -> bool {
        match option {
            "O0" => self.level = Some(Level::O0),
            "O" | "O1" | "Og" => self.level = Some(Level::O1),
            "O2" => self.level = Some(Level::O2),
            "O3" => self.level = Some(Level::O3),
            "Os" => self.level = Some(Level::Os),
            "Oz" => self.level = Some(Level::Oz),
            "Ofast" => return self.accept("O3") && self.accept("fast-math"),
            "fp-contract=off" | "no-fp-contract" => self.contraction = Some(Contraction::Off),
            "fp-contract=on" => self.contraction = Some(Contraction::On),
            "fp-contract=fast" | "fp-contract" => self.contraction = Some(Contraction::Fast),
            "fast-math" | "no-fast-math" => {
                // An explicit `fp-contract=off` holds wherever it stands.
                if self.contraction != Some(Contraction::Off) {
                    let is_on = polarity(option).1;
                    self.contraction =
                        Some(if is_on { Contraction::Fast } else { Contraction::On });
                }
                return self.flip(OPTIONS, option);
            }
            _ => return self.flip(OPTIONS, option),
        }
        true
    }

    fn flip(&mut self, table: &[Entry], option: &str) -> bool {
        let (name, is_on) = polarity(option);
        let Some((_, on, off)) = table.iter().find(|(known, ..)| *known == name) else {
            return false;
        };
        on.iter().for_each(|&switch| self.switches[switch as usize] = Some(is_on));
        off.iter().for_each(|&switch| self.switches[switch as usize] = Some(!is_on));
        true
    }
}

/// Reads a comma-separated list. `file` lists the command line's state in the same words.
pub fn read(list: &str, file: &str) -> Reading {
    let mut reading = Reading::default();
    for typed in items(list) {
        let option = normalize(typed);
        let (name, is_on) = polarity(&option);
        let is_files = items(file).any(|given| polarity(given) == (name, is_on));
        let is_known = Settings::default().accept(&option);
        let traps = ["wrapv", "no-strict-overflow"].contains(&option.as_str())
            && items(file).any(|given| given == "trapv");
        let cause = beyond_reach(&option).filter(|_| !is_files);
        let problem =
            if let Some(cause) = cause.or(traps.then_some("-ftrapv holds for the whole file")) {
                Some(format!("optimization option '{typed}' is ignored: {cause}"))
            } else if is_known || PER_FILE.contains(&name) {
                None
            } else {
                Some(format!(
                    "optimization option '{typed}' is ignored: it is not supported{}",
                    hint(&option)
                ))
            };
        match problem {
            Some(warning) => reading.warnings.push(warning),
            None if is_known => reading.settings.push(option),
            None => {}
        }
    }
    reading
}

/// Drops `-f` or `-`, and writes a number as a level.
fn normalize(typed: &str) -> String {
    let bare =
        typed.strip_prefix("-f").or(typed.strip_prefix('-').filter(|rest| rest.starts_with('O')));
    let bare = bare.unwrap_or(typed);
    match bare.strip_prefix('O').unwrap_or(bare).parse::<u64>() {
        Ok(level) => format!("O{}", level.min(3)),
        Err(_) => bare.to_owned(),
    }
}

/// Why one function cannot have this option unless its file has it too.
fn beyond_reach(option: &str) -> Option<&'static str> {
    Some(match option {
        "no-wrapv" | "no-wrapv-pointer" | "strict-overflow" => {
            "the command line makes overflow wrap in the whole file"
        }
        "strict-aliasing" => {
            "the command line turns type-based alias analysis off in the whole file"
        }
        "math-errno" => "the command line lets the whole file leave errno unset",
        "inline" => "the command line turns inlining off in the whole file",
        "fp-contract=on" => "the command line decides this; use '#pragma STDC FP_CONTRACT ON'",
        "rounding-math" | "no-rounding-math" => "use '#pragma STDC FENV_ACCESS' in the function",
        "trapping-math" | "no-trapping-math" | "signaling-nans" | "no-signaling-nans" => {
            "use '#pragma clang fp exceptions' in the function"
        }
        "cx-limited-range" | "no-cx-limited-range" => {
            "use '#pragma STDC CX_LIMITED_RANGE' in the function"
        }
        "trapv" | "no-trapv" => "it can only be set for a whole file",
        _ => return None,
    })
}

fn hint(option: &str) -> String {
    const LEVELS: [&str; 7] = ["O0", "O1", "O2", "O3", "Os", "Oz", "Ofast"];
    if let Some(level) = LEVELS.iter().find(|level| level.eq_ignore_ascii_case(option)) {
        return format!("; did you mean '{level}'?");
    }
    let others = ["Ofast", "fp-contract=off", "fp-contract=on", "fp-contract=fast"];
    nearest(option, OPTIONS.iter().map(|(name, ..)| *name).chain(others).chain(PER_FILE))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn spellings_are_normalized() {
        let reading = read("-O2, 3,O9,-funroll-loops,-fno-fast-math,fast-math", "");
        assert_eq!(
            reading.settings,
            ["O2", "O3", "O3", "unroll-loops", "no-fast-math", "fast-math"]
        );
        assert!(reading.warnings.is_empty());
    }

    #[test]
    fn the_later_option_wins() {
        let settings = Settings::parse("fp-contract=off,Ofast,no-finite-math-only,Os");
        assert_eq!(
            (settings.level, settings.contraction),
            (Some(Level::Os), Some(Contraction::Off))
        );
        assert_eq!(
            [Reassociate, FiniteOnly, Wrap].map(|at| settings.get(at)),
            [Some(true), Some(false), None]
        );
    }

    #[test]
    fn what_the_file_has_lost_cannot_come_back() {
        assert_eq!(read("no-wrapv", "no-wrapv").settings, ["no-wrapv"]);
        assert!(read("no-wrapv", "wrapv").warnings[0].contains("whole file"));
        assert_eq!(read("no-trapping-math", "no-trapping-math"), Reading::default());
        assert!(read("no-unrol-loops", "").warnings[0].ends_with("'no-unroll-loops'?"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() })]

        #[test]
        fn every_option_takes_effect_or_warns(option in "(-f|-)?(no-)?(O.?|wrapv|trapv|cld|[a-z=é0-9-]{1,9})") {
            prop_assume!(!option.contains(','));
            let reading = read(&option, "");
            let has_effect = Settings::parse(&reading.settings.join(",")) != Settings::default();
            prop_assert_ne!(has_effect, reading.warnings.len() == 1);
        }
    }
}
