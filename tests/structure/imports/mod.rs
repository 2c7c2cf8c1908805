//! Which modules of a crate import from which.

mod paths;

use std::collections::{BTreeMap, BTreeSet};

use paths::{Mention, Paths};

use crate::sources::{Route, Source};

/// For each importing and imported module, one file and line that imports.
pub type Edges = BTreeMap<(String, String), String>;

/// A name that leads to itself, as in `use anyhow::anyhow`, is followed no further than this.
const MAX_STEPS: usize = 8;

pub struct Imports(Paths);

impl Imports {
    pub fn of(sources: &[Source]) -> Self {
        Self(Paths::of(sources))
    }

    /// The modules directly inside `scope`.
    pub fn children(&self, scope: &[String]) -> BTreeSet<&String> {
        self.0.modules.iter().filter_map(|module| module.strip_prefix(scope)?.first()).collect()
    }

    /// The imports between those. A name that `scope` imports counts for the module it is from.
    pub fn edges(&self, scope: &[String]) -> Edges {
        let (children, mut edges) = (self.children(scope), Edges::new());
        for mention in &self.0.mentions {
            let Some([from, ..]) = mention.module.strip_prefix(scope) else { continue };
            let mut routes = vec![absolute(&mention.module, &mention.path)];
            for _ in 0..MAX_STEPS {
                let mut further = Vec::new();
                for route in routes {
                    match route.strip_prefix(scope) {
                        Some([to, rest @ ..])
                            if to != from
                                && children.contains(to)
                                && !self.is_value(scope, to, rest, mention) =>
                        {
                            edges
                                .entry((from.clone(), to.clone()))
                                .or_insert_with(|| mention.place.clone());
                        }
                        _ => further.extend(self.follow(&route, mention)),
                    }
                }
                routes = further;
            }
        }
        edges
    }

    /// Whether a path ends in a function or macro, though a module may have the same name.
    fn is_value(&self, module: &[String], name: &str, rest: &[String], mention: &Mention) -> bool {
        let route = join(module, name);
        let is_known = self.0.items.contains(&route) || self.0.aliases.contains_key(&route);
        rest.is_empty() && !mention.is_use && is_known
    }

    /// Where a route leads through the `use` in the last module on it.
    fn follow(&self, route: &[String], mention: &Mention) -> Vec<Route> {
        let stop = (0..route.len()).find(|&at| {
            !self.0.modules.contains(&route[..=at])
                || self.is_value(&route[..at], &route[at], &route[at + 1..], mention)
        });
        let Some((module, [name, rest @ ..])) = stop.map(|at| route.split_at(at)) else {
            return Vec::new();
        };
        let globs = self.0.globs.get(module).into_iter().flatten();
        let next: Vec<_> = if let Some(path) = self.0.aliases.get(&join(module, name)) {
            vec![absolute(module, path)]
        } else if self.0.items.contains(&join(module, name)) {
            Vec::new()
        } else {
            let through = globs.map(|glob| join(&absolute(module, glob), name));
            through
                .filter(|route| self.exists(route, rest.is_empty() && !mention.is_use, MAX_STEPS))
                .collect()
        };
        next.into_iter().map(|start| [&start, rest].concat()).collect()
    }

    /// Whether the route's module offers its last name, itself or through a `*`.
    fn exists(&self, route: &[String], is_value: bool, steps: usize) -> bool {
        let Some((name, module)) = route.split_last().filter(|_| steps > 0) else { return false };
        let mut globs = self.0.globs.get(module).into_iter().flatten();
        self.0.items.contains(route)
            || self.0.aliases.contains_key(route)
            || (!is_value && self.0.modules.contains(route))
            || globs
                .any(|glob| self.exists(&join(&absolute(module, glob), name), is_value, steps - 1))
    }
}

fn join(module: &[String], name: &str) -> Route {
    [module, &[name.to_owned()]].concat()
}

/// The route of a path that is written in `module`. That of another crate's item names nothing.
fn absolute(module: &[String], path: &[String]) -> Route {
    let mut route = module.to_vec();
    for name in path {
        match name.as_str() {
            "crate" => route.clear(),
            "super" => _ = route.pop(),
            "self" => {}
            _ => route.push(name.clone()),
        }
    }
    route
}
