//! The symbols that a file shares with other files, and the types that those expose.

use std::collections::{HashMap, VecDeque};

/// How other files come by a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// Through the static linker.
    Linked,
    /// Also through the dynamic one, if this file goes into a shared library.
    Exported,
    /// Each file defines this variable, and the linker keeps one.
    Merged,
}

/// A symbol or a type. The front end writes one on each line, as these fields between tabs.
struct Node<'t> {
    /// None for a type.
    exposure: Option<Exposure>,
    /// Whether the file uses or defines this symbol, and its type passes a wide vector by value.
    passes_wide: bool,
    /// A symbol, or how a type is spelled.
    key: &'t str,
    /// A source location.
    place: u32,
    /// The numbers of the lines of the types that it leads to, between commas.
    leads_to: &'t str,
    /// What must be the same at two levels, as phrases. Alignment is not among them.
    traits: Vec<&'t str>,
}

pub struct Boundary<'t> {
    nodes: Vec<Node<'t>>,
    by_key: HashMap<(bool, &'t str), usize>,
}

/// A symbol that means another layout at another level.
#[derive(Debug, PartialEq, Eq)]
pub struct Change<'t> {
    pub symbol: &'t str,
    pub exposure: Exposure,
    /// The type that differs, unless that is the symbol's own.
    pub culprit: Option<&'t str>,
    /// Its first trait that differs, here and there.
    pub traits: [&'t str; 2],
}

impl<'t> Boundary<'t> {
    pub fn parse(text: &'t str) -> Self {
        let node = |line: &'t str| {
            let mut fields = line.split('\t');
            let mut next = || fields.next().unwrap_or_default();
            let kind = next();
            let passes_wide = kind.ends_with(" wide");
            let exposure = match kind.trim_end_matches(" wide") {
                "linked" => Some(Exposure::Linked),
                "exported" => Some(Exposure::Exported),
                "merged" => Some(Exposure::Merged),
                _ => None,
            };
            let (key, place, leads_to) = (next(), next().parse().unwrap_or(0), next());
            Node { exposure, passes_wide, key, place, leads_to, traits: fields.collect() }
        };
        let nodes: Vec<_> = text.lines().map(node).collect();
        let keys = nodes.iter().map(|node| (node.exposure.is_some(), node.key));
        Self { by_key: keys.zip(0..).collect(), nodes }
    }

    pub fn place(&self, symbol: &str) -> Option<u32> {
        self.by_key.get(&(true, symbol)).map(|&index| self.nodes[index].place)
    }

    pub fn passing_wide(&self) -> impl Iterator<Item = &'t str> {
        self.nodes.iter().filter(|node| node.passes_wide).map(|node| node.key)
    }

    /// The symbols of both that `other` gives another layout, each with the nearest cause.
    pub fn changes(&self, other: &Self) -> Vec<Change<'t>> {
        let counterpart = |node: &Node<'t>| {
            other.by_key.get(&(node.exposure.is_some(), node.key)).map(|&at| &other.nodes[at])
        };
        let mut users = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            for target in node.leads_to.split(',').flat_map(str::parse::<usize>) {
                users.get_mut(target).into_iter().for_each(|users| users.push(index));
            }
        }
        let own = |(index, node): (usize, &Node<'t>)| {
            Some((index, first_difference(&node.traits, &counterpart(node)?.traits)?))
        };
        let mut causes: Vec<_> = self.nodes.iter().enumerate().map(own).collect();
        let mut open: VecDeque<_> = causes.iter().flatten().map(|&(index, _)| index).collect();
        while let Some(index) = open.pop_front() {
            for &user in &users[index] {
                if causes[user].is_none() {
                    causes[user] = causes[index];
                    open.push_back(user);
                }
            }
        }
        let change = |(node, cause): (&Node<'t>, Option<(usize, _)>)| {
            let ((origin, traits), exposure) = cause.zip(counterpart(node).and(node.exposure))?;
            let culprit = Some(&self.nodes[origin]).filter(|it| it.exposure.is_none());
            let culprit = culprit.map(|it| it.key);
            Some(Change { symbol: node.key, exposure, culprit, traits })
        };
        self.nodes.iter().zip(causes).filter_map(change).collect()
    }
}

fn first_difference<'t>(own: &[&'t str], other: &[&'t str]) -> Option<[&'t str; 2]> {
    let at = |index| [own, other].map(|all| all.get(index).copied().unwrap_or("nothing more"));
    (0..own.len().max(other.len())).map(at).find(|[own, other]| own != other)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(lanes: u32) -> String {
        format!(
            "type\tgrid\t1\t0,1\t16 bytes\n\
             type\trow\t2\t0\t{lanes} floats\t64 bytes\n\
             exported\tstep\t3\t0\tvoid (grid *)\n\
             linked\tcells\t4\t\tfloat[{lanes}]\n\
             linked\tcount\t5\t\tint\n\
             linked\tonly{lanes}\t6\t1\tvoid (row *)\n"
        )
    }

    #[test]
    fn a_change_spreads_to_the_symbols_that_lead_to_it() {
        let (narrow, wide) = (file(4), file(8));
        let changes = Boundary::parse(&narrow).changes(&Boundary::parse(&wide));
        let found: Vec<_> = changes.iter().map(|it| (it.symbol, it.culprit, it.traits)).collect();
        assert_eq!(
            found,
            [
                ("step", Some("row"), ["4 floats", "8 floats"]),
                ("cells", None, ["float[4]", "float[8]"])
            ]
        );
        assert_eq!(changes[0].exposure, Exposure::Exported);
        assert_eq!(Boundary::parse(&narrow).place("step"), Some(3));
        assert_eq!(Boundary::parse(&narrow).changes(&Boundary::parse(&narrow)), []);
    }
}
