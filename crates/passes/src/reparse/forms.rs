//! Each symbol of the file, and the forms that it takes from level to level.
//!
//! Levels are numbered as they are parsed, and the baseline is 0.

use std::collections::HashMap;

use tailor_llvm::Global;
use tailor_model::reparse::Layouts;
use tailor_model::target::Target;

use crate::arch::Machine;
use crate::pass::Context;

#[derive(Clone, Copy)]
pub struct Form<'m> {
    pub value: Global<'m>,
    /// The first and the last level that have it.
    pub first: usize,
    pub last: usize,
    /// Whether it is called just as the form before it, so that one dispatcher can serve both.
    pub continues: bool,
}

pub struct Symbol<'m> {
    pub name: String,
    /// There is at least one.
    pub forms: Vec<Form<'m>>,
    /// Whether something that stays the same over several of its forms refers to it.
    pub is_crossed: bool,
}

impl<'m> Symbol<'m> {
    pub fn latest(&self) -> Form<'m> {
        self.forms[self.forms.len() - 1]
    }

    /// The runs of forms that can share an address.
    pub fn runs(&self) -> impl Iterator<Item = &[Form<'m>]> {
        self.forms.chunk_by(|_, next| next.continues)
    }
}

pub struct Forms<'a, 'm> {
    pub cx: &'a Context<'a, 'm>,
    pub machine: &'a Machine,
    /// Those of the levels above the baseline.
    pub targets: &'a [Target],
    pub layouts: &'a Layouts,
    pub symbols: Vec<Symbol<'m>>,
    /// For each level above the baseline, the name of each of its aliases and the form behind it.
    pub aliases: Vec<(usize, String, Global<'m>)>,
    by_name: HashMap<String, usize>,
    by_value: HashMap<Global<'m>, (usize, usize)>,
}

/// LLVM numbers the local names that repeat, with one counter for all, so such a name says nothing.
pub fn is_anonymous(name: &str, symbol: Global) -> bool {
    let is_numbered = name.rsplit_once('.').is_some_and(|(_, end)| end.parse::<u32>().is_ok());
    symbol.is_local() && (name.is_empty() || is_numbered)
}

impl<'a, 'm> Forms<'a, 'm> {
    pub fn of_baseline(
        cx: &'a Context<'a, 'm>,
        machine: &'a Machine,
        targets: &'a [Target],
        layouts: &'a Layouts,
    ) -> Self {
        let (symbols, aliases, by_name, by_value) = Default::default();
        let mut forms = Self { cx, machine, targets, layouts, symbols, aliases, by_name, by_value };
        let functions = cx.module.functions().into_iter().map(|function| *function);
        for value in functions.chain(cx.module.variables()) {
            if !value.name_starts_with("llvm.") && !value.is_plain_literal() {
                forms.add_symbol(value.name(), value, 0);
            }
        }
        forms
    }

    pub fn target(&self, level: usize) -> &'a Target {
        &self.targets[level - 1]
    }

    pub fn add_symbol(&mut self, name: String, value: Global<'m>, level: usize) -> usize {
        let index = self.symbols.len();
        if !is_anonymous(&name, value) {
            self.by_name.insert(name.clone(), index);
        }
        self.symbols.push(Symbol { name, forms: Vec::new(), is_crossed: false });
        self.add_form(index, value, level, false);
        index
    }

    pub fn add_form(&mut self, index: usize, value: Global<'m>, level: usize, continues: bool) {
        let forms = &mut self.symbols[index].forms;
        self.by_value.insert(value, (index, forms.len()));
        forms.push(Form { value, first: level, last: level, continues });
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The number of the symbol that this is a form of, and of the form.
    pub fn place(&self, value: Global<'m>) -> Option<(usize, usize)> {
        self.by_value.get(&value).copied()
    }
}
