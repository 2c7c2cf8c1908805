//! The names that a crate defines, and the paths that it mentions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree};

use super::join;
use crate::sources::{Route, Source};
use crate::tokens::{self, ends_with, starts_with};

pub struct Mention {
    pub module: Route,
    /// As it is written there.
    pub path: Vec<String>,
    pub is_use: bool,
    pub place: String,
}

#[derive(Default)]
pub struct Paths {
    pub modules: BTreeSet<Route>,
    /// What is defined, other than modules.
    pub items: BTreeSet<Route>,
    /// Each name that a `use` makes, and the path written there.
    pub aliases: BTreeMap<Route, Vec<String>>,
    /// For each module, the paths that it takes `*` from.
    pub globs: BTreeMap<Route, Vec<Vec<String>>>,
    pub mentions: Vec<Mention>,
}

impl Paths {
    pub fn of(sources: &[Source]) -> Self {
        let mut paths = Self::default();
        for Source { path, module, syntax } in sources {
            paths.modules.insert(module.clone());
            Collector { paths: &mut paths, file: path.clone(), module: module.clone() }
                .visit_file(syntax);
        }
        paths
    }
}

struct Collector<'a> {
    paths: &'a mut Paths,
    file: PathBuf,
    module: Route,
}

impl Collector<'_> {
    fn mention(&mut self, path: Vec<String>, is_use: bool, span: Span) {
        let place = format!("{}:{}", self.file.display(), span.start().line);
        self.paths.mentions.push(Mention { module: self.module.clone(), path, is_use, place });
    }

    fn use_tree(&mut self, start: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(step) => self.use_tree(&join(start, &step.ident.to_string()), &step.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.use_tree(start, tree)),
            UseTree::Name(leaf) => self.alias(start, &leaf.ident, &leaf.ident),
            UseTree::Rename(leaf) => self.alias(start, &leaf.ident, &leaf.rename),
            UseTree::Glob(glob) => {
                self.paths.globs.entry(self.module.clone()).or_default().push(start.to_vec());
                self.mention(start.to_vec(), true, glob.star_token.span);
            }
        }
    }

    fn alias(&mut self, start: &[String], last: &syn::Ident, name: &syn::Ident) {
        let path = join(start, &last.to_string());
        let name = start.last().filter(|_| name == "self").cloned().unwrap_or(name.to_string());
        self.paths.aliases.insert(join(&self.module, &name), path.clone());
        self.mention(path, true, last.span());
    }

    /// Reads the path that these tokens start with, or each path of a tree such as `a::{b, c}`.
    fn path_in_tokens(&mut self, start: &[String], tokens: &[TokenTree]) {
        match tokens {
            [TokenTree::Ident(name), rest @ ..] => {
                let path = join(start, &name.to_string());
                match rest.get(2).filter(|_| starts_with(rest, &[":", ":"])) {
                    Some(TokenTree::Ident(_) | TokenTree::Group(_)) => {
                        self.path_in_tokens(&path, &rest[2..])
                    }
                    next => self.mention(
                        path,
                        next.is_some_and(|next| tokens::is(next, "*")),
                        name.span(),
                    ),
                }
            }
            [TokenTree::Group(group), ..] => {
                for branch in Vec::from_iter(group.stream()).split(|token| tokens::is(token, ",")) {
                    self.path_in_tokens(start, branch);
                }
            }
            _ => {}
        }
    }
}

impl Visit<'_> for Collector<'_> {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Const(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Fn(item) => Some(&item.sig.ident),
            Item::Macro(item) => item.ident.as_ref(),
            Item::Static(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            Item::Trait(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            Item::Union(item) => Some(&item.ident),
            _ => None,
        };
        if let Some(name) = name.map(ToString::to_string) {
            let route = join(&self.module, &name);
            if let Item::Macro(item) = item
                && item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export"))
            {
                self.paths.aliases.insert(vec![name], route.clone());
            }
            self.paths.items.insert(route);
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, inner: &syn::ItemMod) {
        self.module.push(inner.ident.to_string());
        self.paths.modules.insert(self.module.clone());
        visit::visit_item_mod(self, inner);
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.use_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.mention(names, false, path.segments[0].ident.span());
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, stream: &TokenStream) {
        tokens::walk(stream.clone(), &mut |before, rest| {
            if matches!(rest[0], TokenTree::Ident(_)) && !ends_with(before, &[":", ":"]) {
                self.path_in_tokens(&[], rest);
            }
        });
    }
}
