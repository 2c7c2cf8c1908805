//! Reads and checks a pack's manifest. What only LLVM can check is left to the passes.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::{Builtin, Code, Constant, Lowering, MANIFEST, Pack, Reader, arch_name, check_new};
use crate::arch::Architecture;

/// The newest version of the manifest's format.
const FORMAT: i64 = 1;

const SOURCE_ENDINGS: [&str; 3] = [".c", ".ll", ".bc"];

type Text = Spanned<String>;

#[derive(Deserialize)]
struct Head {
    format: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawPack {
    #[serde(rename = "format")]
    _format: i64,
    name: Text,
    version: String,
    #[serde(default)]
    about: String,
    header: Text,
    macros: Spanned<Vec<Text>>,
    builtin: Vec<RawBuiltin>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawBuiltin {
    name: Text,
    signature: Text,
    #[serde(default)]
    properties: Vec<Property>,
    #[serde(default)]
    lowerings: Vec<Spanned<RawLowering>>,
    fallback: Option<Spanned<RawLowering>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Property {
    NoSideEffects,
    Inlinable,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawLowering {
    arch: Option<String>,
    #[serde(default)]
    features: Vec<String>,
    intrinsic: Option<String>,
    #[serde(default)]
    constants: Vec<Constant>,
    source: Option<Text>,
    function: Option<String>,
}

struct Manifest<'a> {
    folder: &'a Path,
    text: &'a str,
    read: Reader<'a>,
    files: BTreeMap<String, Vec<u8>>,
}

pub fn read(folder: &Path, read: Reader) -> Result<Pack, String> {
    let path = folder.join(MANIFEST);
    let bytes = read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let text = str::from_utf8(&bytes).map_err(|error| format!("{}: {error}", path.display()))?;
    let files = BTreeMap::from([(MANIFEST.to_owned(), bytes.clone())]);
    Manifest { folder, text, read, files }.pack()
}

impl Manifest<'_> {
    fn place(&self, offset: usize) -> String {
        let before = self.text.get(..offset).unwrap_or_default().trim_start_matches('\u{feff}');
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{}:{line}:{column}", self.folder.join(MANIFEST).display())
    }

    fn fault<T>(&self, at: &Spanned<T>, cause: impl std::fmt::Display) -> String {
        format!("{}: {cause}", self.place(at.span().start))
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        toml::from_str(self.text).map_err(|error| {
            let place = self.place(error.span().unwrap_or_default().start);
            format!("{place}: {}", error.message())
        })
    }

    fn pack(mut self) -> Result<Pack, String> {
        let Head { format } = self.parse()?;
        if *format.get_ref() != FORMAT {
            let cause = format!("this tailor reads format {FORMAT}, not format {format}");
            return Err(self.fault(&format, cause));
        }
        let raw: RawPack = self.parse()?;
        if !is_identifier(&raw.name.get_ref().replace('-', "_")) {
            return Err(
                self.fault(&raw.name, "a pack's name is ASCII letters, digits, '_' and '-'")
            );
        }
        if raw.macros.get_ref().is_empty() {
            return Err(self.fault(&raw.macros, "a pack needs a feature macro"));
        }
        let macros = raw.macros.get_ref().iter().map(|name| self.identifier(name));
        let macros = macros.collect::<Result<_, _>>()?;
        let header = self.file(&raw.header)?;
        let mut builtins = Vec::new();
        for builtin in &raw.builtin {
            let builtin = self.builtin(builtin)?;
            check_new(&builtin, &builtins)?;
            builtins.push(builtin);
        }
        Ok(Pack {
            place: self.place(raw.name.span().start),
            name: raw.name.into_inner(),
            version: raw.version,
            about: raw.about,
            header,
            macros,
            builtins,
            folder: Some(self.folder.to_owned()),
            files: self.files,
        })
    }

    fn identifier(&self, name: &Text) -> Result<String, String> {
        if !is_identifier(name.get_ref()) {
            return Err(self.fault(name, format!("'{name}' is not an identifier")));
        }
        Ok(name.get_ref().clone())
    }

    fn file(&mut self, name: &Text) -> Result<String, String> {
        if !self.files.contains_key(name.get_ref()) {
            let path = self.folder.join(name.get_ref());
            let contents = (self.read)(&path).map_err(|error| {
                self.fault(name, format!("cannot read {}: {error}", path.display()))
            })?;
            self.files.insert(name.get_ref().clone(), contents);
        }
        Ok(name.get_ref().clone())
    }

    fn builtin(&mut self, raw: &RawBuiltin) -> Result<Builtin, String> {
        let name = self.identifier(&raw.name)?;
        let signature = raw.signature.get_ref().parse();
        let signature = signature.map_err(|cause| self.fault(&raw.signature, cause))?;
        let mut lowerings = Vec::new();
        for lowering in &raw.lowerings {
            if lowering.get_ref().arch.is_none() {
                return Err(self.fault(lowering, "a lowering needs an 'arch'"));
            }
            lowerings.push(self.lowering(lowering)?);
        }
        if let Some(fallback) = &raw.fallback {
            if fallback.get_ref().arch.is_some() || !fallback.get_ref().features.is_empty() {
                return Err(self.fault(fallback, "a fallback has no 'arch' and no 'features'"));
            }
            lowerings.push(self.lowering(fallback)?);
        }
        if lowerings.is_empty() {
            return Err(self.fault(&raw.name, format!("'{name}' has no lowering and no fallback")));
        }
        Ok(Builtin {
            name,
            signature,
            has_no_side_effects: raw.properties.contains(&Property::NoSideEffects),
            is_inlinable: raw.properties.contains(&Property::Inlinable),
            lowerings,
            place: self.place(raw.name.span().start),
        })
    }

    fn lowering(&mut self, spanned: &Spanned<RawLowering>) -> Result<Lowering, String> {
        let raw = spanned.get_ref();
        let code = match (&raw.intrinsic, &raw.source, &raw.function) {
            (Some(name), None, None) => {
                Code::Intrinsic { name: name.clone(), constants: raw.constants.clone() }
            }
            (None, Some(source), Some(name)) if raw.constants.is_empty() => {
                if !SOURCE_ENDINGS.iter().any(|ending| source.get_ref().ends_with(ending)) {
                    return Err(self.fault(source, "a source's name ends in .c, .ll or .bc"));
                }
                Code::Function { source: self.file(source)?, name: name.clone() }
            }
            _ => {
                let cause =
                    "give an 'intrinsic' with any 'constants', or a 'source' and a 'function'";
                return Err(self.fault(spanned, cause));
            }
        };
        let arch = raw.arch.as_deref().map(arch_name);
        let table = arch.and_then(Architecture::named);
        Ok(Lowering {
            arch: arch.map(str::to_owned),
            features: raw.features.iter().flat_map(|name| llvm_names(table, name)).collect(),
            code,
            place: self.place(spanned.span().start),
        })
    }
}

/// LLVM's features for a level or a feature, as a clone target would spell it.
fn llvm_names(arch: Option<&Architecture>, name: &str) -> Vec<String> {
    let respelled = arch.and_then(|arch| match arch.level(name) {
        Some(level) => Some(arch.names(arch.level_features(level)).map(str::to_owned).collect()),
        None => (arch.respell)(name),
    });
    respelled.unwrap_or_else(|| vec![name.to_owned()])
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const GOOD: &str = r#"format = 1
name = "demo"
version = "1.0"
header = "a.h"
macros = ["DEMO"]

[[builtin]]
name = "f"
signature = "int(int)"
properties = ["inlinable"]
fallback = { source = "a.c", function = "f" }

[[builtin.lowerings]]
arch = "arm64"
features = ["pmull"]
intrinsic = "llvm.ctlz"
constants = [false]
"#;

    fn parse(text: &str) -> Result<Pack, String> {
        read(Path::new("a b"), &|path| match path.to_str() {
            Some("a b/pack.toml") => Ok(text.into()),
            Some("a b/a.h" | "a b/a.c") => Ok(Vec::new()),
            _ => Err(std::io::ErrorKind::NotFound.into()),
        })
    }

    #[test]
    fn line_ends_and_a_byte_order_mark_change_nothing() {
        let plain = parse(GOOD).unwrap();
        assert_eq!(plain.builtins[0].lowerings[0].to_string(), "aarch64+aes");
        let other = parse(&format!("\u{feff}{}", GOOD.replace('\n', "\r\n"))).unwrap();
        assert_eq!((other.builtins, other.place), (plain.builtins, plain.place));
    }

    #[test]
    fn each_mistake_has_its_place() {
        for (good, bad, expected) in [
            ("format = 1", "format = 2\nnew = 1", "1:10: this tailor reads format 1, not format 2"),
            ("format = 1", "", "1:1: missing field `format`"),
            ("\"demo\"", "\"a b\"", "2:8: a pack's name is"),
            ("a.h", "b.h", "4:10: cannot read a b/b.h"),
            ("\"DEMO\"", "", "5:10: a pack needs a feature macro"),
            ("DEMO", "A B", "5:11: 'A B' is not an identifier"),
            ("int(int)", "int(in)", "9:13: unknown type 'in'"),
            ("inlinable", "fast", "10:15: unknown variant `fast`"),
            ("properties", "property", "10:1: unknown field `property`"),
            ("a.c", "a.h", "11:23: a source's name ends in"),
            (", function = \"f\"", "", "11:12: give an 'intrinsic'"),
            ("{ source", "{ arch = \"arm\", source", "11:12: a fallback has no 'arch'"),
            ("arch = \"arm64\"", "", "13:1: a lowering needs an 'arch'"),
        ] {
            let message = parse(&GOOD.replace(good, bad)).unwrap_err();
            assert!(message.starts_with(&format!("a b/pack.toml:{expected}")), "{message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn a_damaged_manifest_loads_or_gets_a_place(at in 0..GOOD.len(), size in 0..20_usize, junk in ".{0,3}") {
            let rest = GOOD.get(at + size..).unwrap_or_default();
            if let Err(message) = parse(&format!("{}{junk}{rest}", &GOOD[..at])) {
                prop_assert!(message.starts_with("a b/pack.toml:"), "{}", message);
            }
        }
    }
}
