//! The workspace's source files, parsed and without their test code.

use std::fs;
use std::path::{Path, PathBuf};

use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Item, Meta};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// A path from the root of a crate.
pub type Route = Vec<String>;

pub struct Source {
    pub path: PathBuf,
    pub module: Route,
    pub syntax: syn::File,
}

/// The files below a folder of the checkout, by their paths in the checkout.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let below = |path: PathBuf| {
        if Path::new(CHECKOUT).join(&path).is_dir() { files(&path) } else { vec![path] }
    };
    entries(folder).into_iter().flat_map(below).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = Path::new(CHECKOUT).join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| folder.join(entry.unwrap().file_name())).collect();
    paths.sort();
    paths
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(Path::new(CHECKOUT).join(path)).unwrap()
}

/// Each of `crates/*/src`.
pub fn inner_crates() -> Vec<Vec<Source>> {
    entries("crates".as_ref()).iter().map(|folder| load(folder.join("src"))).collect()
}

/// The crate whose root is in this folder.
pub fn load(folder: impl AsRef<Path>) -> Vec<Source> {
    let folder = folder.as_ref();
    let rust = files(folder).into_iter().filter(|path| path.extension() == Some("rs".as_ref()));
    parse(folder, rust.map(|path| (read(&path), path)))
}

/// A crate of these paths and texts.
pub fn made_up(files: &[(&str, &str)]) -> Vec<Source> {
    parse("".as_ref(), files.iter().map(|&(path, text)| (text.into(), path.into())))
}

fn parse(folder: &Path, files: impl Iterator<Item = (String, PathBuf)>) -> Vec<Source> {
    let (mut sources, mut stripper) = (Vec::new(), Stripper::default());
    for (text, path) in files {
        let mut syntax =
            syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let module = module_of(path.strip_prefix(folder).unwrap());
        stripper.module.clone_from(&module);
        stripper.visit_file_mut(&mut syntax);
        sources.push(Source { path, module, syntax });
    }
    sources
        .retain(|source| !stripper.test_modules.iter().any(|test| source.module.starts_with(test)));
    sources
}

fn module_of(file: &Path) -> Route {
    let mut module: Route =
        file.with_extension("").iter().map(|part| part.display().to_string()).collect();
    if module == ["lib"] || module == ["main"] || file.ends_with("mod.rs") {
        module.pop();
    }
    module
}

/// Removes what is under `#[cfg(test)]`, and notes the modules among it, which may have files.
#[derive(Default)]
struct Stripper {
    module: Route,
    test_modules: Vec<Route>,
}

impl Stripper {
    fn strip(&mut self, items: &mut Vec<Item>) {
        for item in items.extract_if(.., |item| is_for_tests(item)) {
            if let Item::Mod(inner) = item {
                self.test_modules.push([&self.module[..], &[inner.ident.to_string()]].concat());
            }
        }
    }
}

impl VisitMut for Stripper {
    fn visit_file_mut(&mut self, file: &mut syn::File) {
        self.strip(&mut file.items);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mod_mut(&mut self, inner: &mut syn::ItemMod) {
        self.module.push(inner.ident.to_string());
        if let Some((_, items)) = &mut inner.content {
            self.strip(items);
        }
        visit_mut::visit_item_mod_mut(self, inner);
        self.module.pop();
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        block.items.retain(|item| !is_for_tests(item));
        visit_mut::visit_item_impl_mut(self, block);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain(|statement| !is_for_tests(statement));
        visit_mut::visit_block_mut(self, block);
    }
}

/// syn has no way to ask any kind of item for its attributes, but they are its first tokens.
fn is_for_tests(item: &impl ToTokens) -> bool {
    let leading = |input: ParseStream| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<proc_macro2::TokenStream>().map(|_| attributes)
    };
    leading.parse2(item.to_token_stream()).unwrap().iter().any(|attribute| {
        matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("cfg") && list.tokens.to_string() == "test")
    })
}
