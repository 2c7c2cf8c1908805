//! Builtin packs: folders that teach the compiler new builtins. `docs/packs.md` has the format.

mod built_in;
mod mangling;
mod manifest;
mod signature;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use mangling::Demangled;
pub use signature::{Kind, Scalar, Signature, Type};

use crate::arch::{Architecture, Triple};
use crate::suggestion;

pub const MANIFEST: &str = "pack.toml";

/// The flags that this part of tailor reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The names and folders of the packs to load.
    pub extensions: Vec<String>,
}

impl Options {
    /// Reads one argument, and says whether it was one of these flags.
    pub fn accept(&mut self, argument: &str) -> Result<bool, String> {
        let ("-fextension", value) = argument.split_once('=').unwrap_or((argument, "")) else {
            return Ok(false);
        };
        if value.is_empty() {
            return Err("'-fextension=' needs the name or the folder of a pack".to_owned());
        }
        // A folder's name may hold a comma.
        if value.split(',').all(|part| built_in_names().any(|name| name == part)) {
            self.extensions.extend(value.split(',').map(str::to_owned));
        } else {
            self.extensions.push(value.to_owned());
        }
        Ok(true)
    }
}

#[derive(Debug, PartialEq)]
pub struct Pack {
    pub name: String,
    pub version: String,
    pub about: String,
    pub header: String,
    pub macros: Vec<String>,
    pub builtins: Vec<Builtin>,
    /// None for a built-in pack.
    pub folder: Option<PathBuf>,
    /// The header and the sources, by their names in the manifest.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Where the manifest gives the name, as `file:line:column`.
    pub place: String,
}

/// One overload of a builtin.
#[derive(Debug, PartialEq)]
pub struct Builtin {
    pub name: String,
    pub signature: Signature,
    /// It writes no memory, and reads none but through its pointers.
    pub has_no_side_effects: bool,
    pub is_inlinable: bool,
    /// The best first. The fallback, if there is one, comes last.
    pub lowerings: Vec<Lowering>,
    pub place: String,
}

#[derive(Debug, PartialEq)]
pub struct Lowering {
    /// As [`arch_name`] spells it. None for the fallback.
    pub arch: Option<String>,
    /// LLVM's names.
    pub features: Vec<String>,
    pub code: Code,
    pub place: String,
}

#[derive(Debug, PartialEq)]
pub enum Code {
    /// The constants follow the builtin's arguments.
    Intrinsic {
        name: String,
        constants: Vec<Constant>,
    },
    Function {
        source: String,
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(untagged, expecting = "expected true, false or a 32-bit integer")]
pub enum Constant {
    Flag(bool),
    Number(i32),
}

/// One spelling for each architecture, given its name or a triple.
pub fn arch_name(name: &str) -> &str {
    Architecture::named(name).map_or_else(|| Triple::parse(name).isa_name(), |arch| arch.name)
}

impl Builtin {
    /// The lowerings that can serve an architecture, with their indexes.
    pub fn lowerings_on<'a>(
        &'a self,
        arch: &'a str,
    ) -> impl Iterator<Item = (usize, &'a Lowering)> {
        let serves =
            move |lowering: &Lowering| lowering.arch.as_ref().is_none_or(|own| own == arch);
        self.lowerings.iter().enumerate().filter(move |(_, lowering)| serves(lowering))
    }

    /// The index of the best lowering for a target.
    pub fn choose(&self, arch: &str, has: impl Fn(&str) -> bool) -> Option<usize> {
        let mut candidates = self.lowerings_on(arch);
        let found = candidates.find(|(_, lowering)| lowering.features.iter().all(|name| has(name)));
        found.map(|(index, _)| index)
    }

    pub fn has_fallback(&self) -> bool {
        self.lowerings.last().is_some_and(|last| last.arch.is_none())
    }
}

impl std::fmt::Display for Builtin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Signature { result, parameters } = &self.signature;
        write!(f, "{result} {}({})", self.name, signature::list(parameters))
    }
}

impl Lowering {
    /// Whether a running program can test for all its features, so that a clone can use it.
    pub fn is_detectable(&self, arch: &Architecture) -> bool {
        self.features.iter().all(|name| arch.feature(name).is_some())
    }
}

impl std::fmt::Display for Lowering {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.arch.as_deref().unwrap_or("fallback"))?;
        self.features.iter().try_for_each(|feature| write!(f, "+{feature}"))
    }
}

impl Pack {
    /// One of the pack's files, as messages name it.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.clone().unwrap_or_else(|| format!("<{}>", self.name).into()).join(file)
    }
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    built_in::PACKS.iter().map(|(name, _)| *name)
}

/// Reads a file, for a caller that may.
pub type Reader<'a> = &'a dyn Fn(&Path) -> std::io::Result<Vec<u8>>;

/// Loads packs by name or folder, each once, and makes sure that they can be used together.
pub fn load(extensions: &[String], read: Reader) -> Result<Vec<Pack>, String> {
    let mut packs: Vec<Pack> = Vec::new();
    for extension in extensions {
        let pack = load_one(extension, read)?;
        // The files hold the manifest, so this finds a pack under any spelling of its path.
        if packs.iter().all(|other| other.files != pack.files) {
            packs.iter().try_for_each(|other| check_clash(other, &pack))?;
            packs.push(pack);
        }
    }
    Ok(packs)
}

fn load_one(extension: &str, read: Reader) -> Result<Pack, String> {
    if let Some((name, files)) = built_in::PACKS.iter().find(|(name, _)| *name == extension) {
        let embedded = |path: &Path| {
            let found = files.iter().find(|(file, _)| path.ends_with(file));
            found.map(|(_, contents)| contents.to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
        };
        let pack = manifest::read(Path::new(&format!("<{name}>")), &embedded)?;
        return Ok(Pack { folder: None, ..pack });
    }
    let path = Path::new(extension);
    let folder = path.parent().filter(|_| path.ends_with(MANIFEST)).unwrap_or(path);
    if !extension.contains('/') && read(&folder.join(MANIFEST)).is_err() {
        return Err(format!(
            "'{extension}' is neither a built-in pack ({}) nor a folder with a {MANIFEST}{}",
            built_in_names().collect::<Vec<_>>().join(", "),
            suggestion(extension, built_in_names()),
        ));
    }
    manifest::read(folder, read)
}

fn check_clash(earlier: &Pack, later: &Pack) -> Result<(), String> {
    if earlier.name == later.name {
        let (name, other) = (&later.name, &earlier.place);
        return Err(format!("{}: another pack is named '{name}' too, at {other}", later.place));
    }
    later.builtins.iter().try_for_each(|builtin| check_new(builtin, &earlier.builtins))
}

/// Two overloads with one name and the same parameters have one symbol.
fn check_new(builtin: &Builtin, earlier: &[Builtin]) -> Result<(), String> {
    let clashes = |other: &&Builtin| {
        other.name == builtin.name && other.signature.parameters == builtin.signature.parameters
    };
    earlier.iter().find(clashes).map_or(Ok(()), |other| {
        Err(format!("{}: '{builtin}' clashes with '{other}' at {}", builtin.place, other.place))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built_in(names: &[&str]) -> Result<Vec<Pack>, String> {
        let names: Vec<_> = names.iter().map(|&name| name.to_owned()).collect();
        load(&names, &|_| Err(std::io::ErrorKind::NotFound.into()))
    }

    #[test]
    fn the_built_in_packs_load_together_and_once() {
        let names: Vec<_> = built_in_names().chain(built_in_names()).collect();
        assert!(built_in(&names).unwrap().iter().map(|pack| &pack.name).eq(built_in_names()));
        assert!(built_in(&["clmull"]).unwrap_err().ends_with("did you mean 'clmul'?"));
    }

    #[test]
    fn the_first_lowering_that_fits_is_chosen() {
        let packs = built_in(&["clmul"]).unwrap();
        let clmul = &packs[0].builtins[0];
        let chosen = |arch, features: &[&str]| {
            let index = clmul.choose(arch, |name| features.contains(&name));
            clmul.lowerings[index.unwrap()].to_string()
        };
        assert_eq!(chosen("riscv64", &["zbkc", "zbc"]), "riscv64+zbc");
        assert_eq!(chosen("riscv64", &["zbkc"]), "riscv64+zbkc");
        assert_eq!(chosen("x86-64", &["aes", "zbc"]), "fallback");
    }

    #[test]
    fn only_names_are_split_at_commas() {
        let mut options = Options::default();
        for flag in ["-fextension=clmul,bits", "-fextension=a,bits"] {
            assert_eq!(options.accept(flag), Ok(true));
        }
        assert_eq!(options.extensions, ["clmul", "bits", "a,bits"]);
        assert_eq!(options.accept("-fextensions"), Ok(false));
        assert!(options.accept("-fextension").is_err());
    }
}
