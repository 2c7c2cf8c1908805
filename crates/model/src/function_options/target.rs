//! The options of `target`, `option` and their pragmas. Outside x86, they are clang's to check.

use super::{Reading, items, nearest, polarity};
use crate::arch::Isa;
use crate::arch::x86::X86_64;
use crate::suggestion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Feature,
    Cpu,
    Tuning,
}

/// The names that clang takes.
pub trait Names {
    fn knows(&self, kind: NameKind, name: &str) -> bool;
    /// At least those that it knows. Only a suggestion needs them.
    fn candidates(&self, kind: NameKind) -> Vec<String>;
}

/// Reads a list of options for an instruction set.
pub fn read(isa: Isa, list: &str, names: &impl Names) -> Reading {
    match isa {
        _ if list == "default" => Reading { target: vec![list.to_owned()], ..Reading::default() },
        _ if isa.is_x86() => read_x86(list, names),
        _ if isa.is_riscv() => join_riscv(list),
        _ => join(list),
    }
}

/// The x86-64 level that a list names as its `arch=`.
pub fn named_level(list: &str) -> Option<usize> {
    items(list).find_map(|option| X86_64.level(option.strip_prefix("arch=")?))
}

#[derive(Clone, Copy)]
enum Effect {
    /// These of clang's options. None, if the code is so already.
    Features(&'static [&'static str]),
    Setting(&'static str),
    Ignored(&'static str),
    Refused(&'static str),
}
use Effect::{Features, Ignored, Refused, Setting};

const ALREADY: Effect = Features(&[]);
const STRING_OPERATIONS: Effect =
    Ignored("LLVM chooses how to expand memcpy and memset, from their size and the tuning");

/// GCC's options that clang lacks or reads otherwise, with the effect of each and of its `no-` form.
const GCC_OPTIONS: &[(&str, Effect, Effect)] = &[
    ("abm", Features(&["lzcnt", "popcnt"]), Features(&["no-lzcnt"])),
    ("sse4", Features(&["sse4.2"]), Features(&["no-sse4.1"])),
    ("sse5", Refused("no CPU ever shipped with SSE5; 'xop' and 'fma4' took its place"), ALREADY),
    ("3dnow", Ignored("LLVM no longer generates 3DNow! code"), ALREADY),
    ("3dnowa", Ignored("LLVM no longer generates 3DNow! code"), ALREADY),
    ("hle", Ignored("LLVM generates no lock elision prefixes"), ALREADY),
    ("mwait", Features(&["sse3"]), ALREADY),
    ("evex512", ALREADY, Ignored("AVX-512 always includes 512-bit vectors")),
    ("cld", Setting("cld"), Setting("no-cld")),
    ("recip", Setting("recip"), Setting("no-recip")),
    ("fused-madd", Setting("fp-contract=fast"), Setting("fp-contract=off")),
    ("fancy-math-387", ALREADY, Ignored("LLVM always uses fsqrt for long double")),
    ("ieee-fp", ALREADY, Ignored("comparisons follow IEEE 754 unless finite-math-only is on")),
    ("inline-all-stringops", STRING_OPERATIONS, ALREADY),
    ("inline-stringops-dynamically", STRING_OPERATIONS, ALREADY),
    ("align-stringops", STRING_OPERATIONS, STRING_OPERATIONS),
];

const KEYS: [&str; 4] = ["arch", "tune", "fpmath", "prefer-vector-width"];

/// A function with one of these could not be called by, or call, the rest of the program.
const ABI_OPTIONS: &[&str] = &[
    "16",
    "32",
    "64",
    "x32",
    "abi",
    "regparm",
    "sseregparm",
    "rtd",
    "align-double",
    "96-bit-double",
    "96bit-long-double",
    "128-long-double",
    "128bit-long-double",
    "long-double-64",
    "long-double-80",
    "long-double-128",
    "ms-bitfields",
    "soft-float",
    "fp-ret-in-387",
    "intel-syntax",
    "asm",
    "pc",
    "pc32",
    "pc64",
    "pc80",
];

/// Makes one list of several. Of two values for one key, the later holds.
fn join(list: &str) -> Reading {
    let mut target: Vec<String> = Vec::new();
    for option in items(list) {
        if let Some((key, _)) = option.split_once('=') {
            target.retain(|earlier| !earlier.starts_with(&format!("{key}=")));
        }
        target.push(option.to_owned());
    }
    Reading { target, ..Reading::default() }
}

/// The same for RISC-V, where `;` separates the keys and `arch=+a,+b` adds up.
fn join_riscv(list: &str) -> Reading {
    let (mut base, mut extensions, mut others) = (None, Vec::new(), Vec::new());
    for option in list.split(';').flat_map(items) {
        match option.strip_prefix("arch=").unwrap_or(option) {
            value if value.starts_with(['+', '-']) => extensions.push(value),
            value if value != option => (base, extensions) = (Some(value), Vec::new()),
            _ => others.push(option),
        }
    }
    let arch = match base {
        Some(base) => [base, &extensions.concat().replace('+', "_")].concat(),
        None => extensions.join(","),
    };
    let arch = (!arch.is_empty()).then(|| format!("arch={arch}"));
    let keys: Vec<_> = arch.into_iter().chain(join(&others.join(",")).target).collect();
    Reading { target: vec![keys.join(";")], ..Reading::default() }
}

/// Reads a comma-separated list of x86's options. Of two CPUs or tunings, the later holds.
fn read_x86(list: &str, names: &impl Names) -> Reading {
    let mut reading = Reading::default();
    for option in items(list) {
        let (name, is_on) = polarity(option);
        let key = name.split_once('=').map_or(name, |(key, _)| key);
        if ABI_OPTIONS.contains(&key) {
            apply(
                &mut reading,
                option,
                Refused("it changes the ABI, so it must hold for every file"),
            );
        } else if let Some((key, value)) =
            option.split_once('=').filter(|(key, _)| KEYS.contains(key))
        {
            read_value(&mut reading, names, key, value);
        } else if let Some(&(_, on, off)) = GCC_OPTIONS.iter().find(|(known, ..)| *known == name) {
            apply(&mut reading, option, if is_on { on } else { off });
        } else if names.knows(NameKind::Feature, name) {
            reading.target.push(option.to_owned());
        } else {
            reading.errors.push(format!("unknown target option '{option}'{}", hint(names, option)));
        }
    }
    reading
}

fn apply(reading: &mut Reading, option: &str, effect: Effect) {
    match effect {
        Features(features) => reading.target.extend(features.iter().map(|&name| name.to_owned())),
        Setting(setting) => reading.settings.push(setting.to_owned()),
        Ignored(cause) => {
            reading.warnings.push(format!("target option '{option}' is ignored: {cause}"))
        }
        Refused(cause) => {
            reading.errors.push(format!("target option '{option}' is refused: {cause}"))
        }
    }
}

fn read_value(reading: &mut Reading, names: &impl Names, key: &str, value: &str) {
    let option = format!("{key}={value}");
    let kind = if key == "arch" { NameKind::Cpu } else { NameKind::Tuning };
    let expected = match (key, value) {
        ("fpmath", "sse") => return,
        ("fpmath", "387" | "both" | "sse+387" | "387+sse") => {
            let cause = "LLVM computes float and double in SSE registers wherever it has them";
            return apply(reading, &option, Ignored(cause));
        }
        ("fpmath", _) => "; expected sse, 387, sse+387 or both".to_owned(),
        ("prefer-vector-width", "128" | "256" | "512" | "none") => {
            return reading.settings.push(option);
        }
        ("prefer-vector-width", _) => "; expected 128, 256, 512 or none".to_owned(),
        ("tune", "intel") => return read_value(reading, names, key, "generic"),
        (_, "native") => "; a function must name its CPU".to_owned(),
        _ if names.knows(kind, value) => {
            reading.target.retain(|earlier| !earlier.starts_with(&format!("{key}=")));
            return reading.target.push(option);
        }
        _ => suggestion(value, known(names, kind).iter().map(String::as_str)),
    };
    reading.errors.push(format!("unknown value '{value}' in target option '{option}'{expected}"));
}

fn known(names: &impl Names, kind: NameKind) -> Vec<String> {
    names.candidates(kind).into_iter().filter(|name| names.knows(kind, name)).collect()
}

fn hint(names: &impl Names, option: &str) -> String {
    let bare = option.strip_prefix("-m").or(option.strip_prefix('+')).unwrap_or(option);
    if names.knows(NameKind::Cpu, bare) {
        format!("; did you mean 'arch={bare}'?")
    } else if bare == "387" {
        "; a comma ends an option, so write 'fpmath=sse+387'".to_owned()
    } else if let Some((key, value)) = bare.split_once('=') {
        suggestion(key, KEYS).replace("'?", &format!("={value}'?"))
    } else {
        let features = known(names, NameKind::Feature);
        let gcc = GCC_OPTIONS.iter().filter(|(_, on, _)| !matches!(on, Refused(_)));
        nearest(bare, features.iter().map(String::as_str).chain(gcc.map(|(name, ..)| *name)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    struct Few;

    impl Names for Few {
        fn knows(&self, kind: NameKind, name: &str) -> bool {
            self.candidates(kind).iter().any(|known| known == name)
        }

        fn candidates(&self, kind: NameKind) -> Vec<String> {
            let names = match kind {
                NameKind::Feature => "avx2 lzcnt popcnt sse4.1 sse4.2",
                NameKind::Cpu | NameKind::Tuning => "haswell znver3",
            };
            names.split(' ').map(str::to_owned).collect()
        }
    }

    #[test]
    fn gccs_names_become_clangs() {
        let reading = read_x86("abm, no-sse4,arch=znver3,cld,fpmath=sse,arch=haswell", &Few);
        assert_eq!(reading.target, ["lzcnt", "popcnt", "no-sse4.1", "arch=haswell"]);
        assert_eq!(reading.settings, ["cld"]);
        assert!(reading.warnings.is_empty() && reading.errors.is_empty());
    }

    #[test]
    fn other_architectures_lists_are_joined() {
        assert_eq!(join("+crc,cpu=a,+lse,cpu=b").target, ["+crc", "+lse", "cpu=b"]);
        let joined = |list| join_riscv(list).target.concat();
        assert_eq!(joined("arch=+zba,+zbb;tune=x,arch=+v,tune=y"), "arch=+zba,+zbb,+v;tune=y");
        assert_eq!(joined("arch=+v,arch=rv64gc,arch=+zbb"), "arch=rv64gc_zbb");
    }

    #[test]
    fn a_slip_gets_the_nearest_name() {
        for (typed, meant) in [
            ("avz2", "avx2"),
            ("no-popcount", "no-popcnt"),
            ("-mavx2", "avx2"),
            ("haswell", "arch=haswell"),
            ("arch=haswel", "haswell"),
            ("march=haswell", "arch=haswell"),
        ] {
            let errors = read_x86(typed, &Few).errors;
            assert!(errors[0].ends_with(&format!("did you mean '{meant}'?")), "{errors:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        /// A pragma's options are joined with an attribute's, which were read before.
        #[test]
        fn what_was_read_reads_the_same_again(
            list in "((no-)?(abm|sse4|avx2|cld|sse5|.{0,3})|(arch|tune)=(haswell|znver3|x),){0,6}",
        ) {
            let target = read_x86(&list, &Few).target;
            let expected = Reading { target: target.clone(), ..Reading::default() };
            prop_assert_eq!(read_x86(&target.join(","), &Few), expected);
        }
    }
}
