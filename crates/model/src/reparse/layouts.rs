//! The names under which a symbol exists if it exposes a type whose layout differs by level.

use std::collections::HashMap;

use crate::stable_hash;

/// Levels are numbered as they are parsed, and the baseline is 0.
#[derive(Debug, Default)]
pub struct Layouts {
    /// The flags that decide which level a CPU runs, and what that level reads.
    flags: String,
    /// For each symbol, the number and name of each level at which a new layout starts.
    changes: HashMap<String, Vec<(usize, String)>>,
}

impl Layouts {
    pub fn new(flags: String) -> Self {
        Self { flags, changes: HashMap::new() }
    }

    /// Levels must come in their order. Returns whether this is the symbol's first change.
    pub fn note(&mut self, symbol: &str, level: usize, name: &str) -> bool {
        let changes = self.changes.entry(symbol.to_owned()).or_default();
        changes.push((level, name.to_owned()));
        changes.len() == 1
    }

    /// Which of its layouts a symbol has at a level, if it has several.
    pub fn number(&self, symbol: &str, level: usize) -> Option<usize> {
        Some(self.changes.get(symbol)?.partition_point(|(start, _)| *start <= level))
    }

    /// Two files give a symbol the same name only if they pick the same layout on every CPU.
    /// Objects hold these names, so they may not change.
    pub fn name(&self, symbol: &str, level: usize) -> Option<String> {
        let starts = self.changes.get(symbol)?.iter().map(|(_, name)| name.as_str());
        let all = starts.chain([self.flags.as_str()]).collect::<Vec<_>>().join("\0");
        let (number, hash) = (self.number(symbol, level)?, stable_hash(all.into_bytes()) >> 32);
        Some(format!("{symbol}.layout{number}_{hash:08x}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(flags: &str, changes: &[(usize, &str)]) -> Vec<String> {
        let mut layouts = Layouts::new(flags.to_owned());
        changes.iter().for_each(|&(level, name)| _ = layouts.note("f", level, name));
        (0..3).filter_map(|level| layouts.name("f", level)).collect()
    }

    #[test]
    fn a_name_depends_on_the_flags_and_on_where_layouts_start() {
        let own = names("v3,v4", &[(2, "v4")]);
        assert!(own[0] == own[1] && own[1] != own[2]);
        // Another file may have had no need to parse v3.
        assert_eq!(names("v3,v4", &[(1, "v4")])[..2], own[1..]);
        assert_ne!(names("v4", &[(2, "v4")])[0], own[0]);
        assert_ne!(names("v3,v4", &[(1, "v3"), (2, "v4")])[0], own[0]);
        assert!(names("v3,v4", &[]).is_empty());
    }
}
