//! What `#pragma GCC target`, `optimize` and their kin have set.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InForce {
    /// What `target` gave for clang.
    pub target: String,
    /// What `target` gave for the passes.
    pub target_settings: String,
    /// What `optimize` gave.
    pub settings: String,
}

impl InForce {
    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }

    pub fn all_settings(&self) -> String {
        crate::joined(&self.settings, &self.target_settings)
    }
}

/// The options in force and those that pushes have saved. It is kept as text, in a macro.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stack {
    saved: Vec<InForce>,
    pub now: InForce,
}

impl Stack {
    /// Reads what `Display` wrote.
    pub fn parse(text: &str) -> Self {
        let level = |text: &str| {
            let mut parts = text.splitn(3, '|').map(str::to_owned);
            let mut next = || parts.next().unwrap_or_default();
            InForce { target: next(), target_settings: next(), settings: next() }
        };
        let mut saved: Vec<_> = text.trim_matches('"').split('\t').map(level).collect();
        Self { now: saved.pop().unwrap_or_default(), saved }
    }

    /// How many pushes are open.
    pub fn depth(&self) -> usize {
        self.saved.len()
    }

    pub fn push(&mut self) {
        self.saved.push(self.now.clone());
    }

    /// Says whether there was a push to undo.
    pub fn pop(&mut self) -> bool {
        self.saved.pop().map(|saved| self.now = saved).is_some()
    }
}

/// In quotes, so that `-dM` prints a macro that can be read again.
impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let level = |at: &InForce| [&*at.target, &at.target_settings, &at.settings].join("|");
        let levels: Vec<_> = self.saved.iter().chain([&self.now]).map(level).collect();
        write!(f, "\"{}\"", levels.join("\t"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pop_restores_what_a_push_saved_in_the_text() {
        let mut stack = Stack::parse("");
        assert!(!stack.now.is_set() && !stack.pop());
        stack.now.target = "avx2,fma".into();
        let before = stack.clone();
        stack.push();
        stack.now.settings = "O3".into();
        let mut read = Stack::parse(&stack.to_string());
        assert_eq!((&read, read.depth()), (&stack, 1));
        assert!(read.pop());
        assert_eq!(read, before);
    }
}
