//! What the floating-point pragmas say at each token of a file.

use std::collections::BTreeMap;

use super::Rounding;

/// The pragmas in force at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// The constant mode, if there is one.
    pub rounding: Option<Rounding>,
    /// A pragma, and not the command line, says whether to contract.
    pub states_contraction: bool,
}

impl Written {
    /// Only under a constant mode does it matter who asks for contraction.
    fn essence(self) -> Self {
        if self.rounding.is_some() { self } else { Self::default() }
    }
}

/// A token that changes what is in force.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// A brace whose pragmas end with it.
    OpenBlock,
    /// The brace of a namespace or its like, whose pragmas outlast it.
    OpenGroup,
    Close,
    Round(Option<Rounding>),
    /// A pragma on contraction, and whether it is other than `DEFAULT`.
    Contract(bool),
    /// The two halves of `#pragma float_control`.
    Push,
    Pop,
}

/// Follows the pragmas through a file, by the rules of clang's parser.
#[derive(Default)]
pub struct Scopes {
    current: Written,
    braces: Vec<Option<Written>>,
    pushed: Vec<Written>,
}

impl Scopes {
    pub fn current(&self) -> Written {
        self.current.essence()
    }

    pub fn follow(&mut self, event: Event) {
        match event {
            Event::OpenBlock => self.braces.push(Some(self.current)),
            Event::OpenGroup => self.braces.push(None),
            Event::Close => self.current = self.braces.pop().flatten().unwrap_or(self.current),
            Event::Round(rounding) => self.current.rounding = rounding,
            Event::Contract(is_stated) => self.current.states_contraction = is_stated,
            Event::Push => self.pushed.push(self.current),
            Event::Pop => self.current = self.pushed.pop().unwrap_or_default(),
        }
    }
}

/// What is in force from one offset to another, both included. No two spans overlap.
#[derive(Default)]
pub struct Spans(BTreeMap<u32, (u32, Written)>);

impl Spans {
    /// Adds a span, or lengthens the one that starts at `first`.
    pub fn set(&mut self, first: u32, last: u32, written: Written) {
        self.0.insert(first, (last, written));
    }

    pub fn at(&self, offset: u32) -> Option<Written> {
        let (_, &(last, written)) = self.0.range(..=offset).next_back()?;
        (offset <= last).then_some(written)
    }
}

#[cfg(test)]
mod tests {
    use super::Event::*;
    use super::*;

    const UP: Event = Round(Some(Rounding::Upward));
    const DOWN: Event = Round(Some(Rounding::Downward));

    fn after(events: &[Event]) -> Written {
        let mut scopes = Scopes::default();
        events.iter().for_each(|&event| scopes.follow(event));
        scopes.current()
    }

    #[test]
    fn a_mode_ends_with_its_block_and_outlasts_a_namespace() {
        let table: [(&[Event], _); 6] = [
            (&[UP, OpenBlock, DOWN], Some(Rounding::Downward)),
            (&[UP, OpenBlock, DOWN, Close], Some(Rounding::Upward)),
            (&[UP, OpenGroup, DOWN, Close], Some(Rounding::Downward)),
            (&[UP, OpenBlock, Round(None), OpenBlock, Close], None),
            (&[UP, Push, DOWN, Pop], Some(Rounding::Upward)),
            (&[UP, Close], Some(Rounding::Upward)),
        ];
        for (events, rounding) in table {
            assert_eq!(after(events).rounding, rounding, "{events:?}");
        }
    }

    #[test]
    fn contraction_is_stated_before_or_after_the_mode() {
        assert!(after(&[Contract(true), UP]).states_contraction);
        assert!(after(&[UP, Contract(true)]).states_contraction);
        assert!(!after(&[UP, OpenBlock, Contract(true), Close]).states_contraction);
        assert!(!after(&[Contract(true), UP, Contract(false)]).states_contraction);
    }

    #[test]
    fn a_span_holds_both_its_ends() {
        let (mut spans, up) = (Spans::default(), after(&[UP]));
        spans.set(10, 12, up);
        spans.set(10, 20, up);
        assert_eq!([9, 10, 20, 21].map(|at| spans.at(at)), [None, Some(up), Some(up), None]);
    }
}
