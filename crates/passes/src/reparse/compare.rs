//! Which copies of a level may give way to the forms below them. This changes no IR.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Function, Global, Mention, Reference, Slot, Type};

use super::forms::{Form, Forms, is_anonymous};
use crate::family::may_bypass;
use crate::{abi, cloning, ir};

/// No caller takes in an exported function of so many instructions, counted before any optimizing.
const TOO_LARGE_TO_INLINE: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Same,
    /// It differs, but is called just as the form below.
    Continues,
    Apart,
}

/// A copy, and the symbol that it is of.
pub struct Pair<'m> {
    pub copy: Global<'m>,
    pub symbol: usize,
    pub verdict: Verdict,
    /// Whether the two could share an address.
    is_compatible: bool,
    /// Whether a caller loses nothing by going through a dispatcher.
    is_door: bool,
    references: Vec<Reference<'m>>,
}

pub struct Comparison<'f, 'a, 'm> {
    forms: &'f Forms<'a, 'm>,
    level: usize,
    pub pairs: Vec<Pair<'m>>,
    by_copy: HashMap<Global<'m>, usize>,
    taken: HashSet<usize>,
}

impl<'f, 'a, 'm> Comparison<'f, 'a, 'm> {
    /// `likely` pairs further copies with forms. A wrong guess only keeps the two apart.
    pub fn of(
        forms: &'f Forms<'a, 'm>,
        level: usize,
        copies: &[(String, Global<'m>)],
        likely: impl Iterator<Item = (Global<'m>, Global<'m>)>,
    ) -> Self {
        let (pairs, by_copy, taken) = Default::default();
        let mut all = Self { forms, level, pairs, by_copy, taken };
        for (name, copy) in copies.iter().filter(|(name, copy)| !is_anonymous(name, *copy)) {
            forms.named(name).inspect(|&symbol| all.add(*copy, symbol));
        }
        likely.for_each(|(copy, form)| all.guess(copy, form));
        // What has no name is known by where it is used.
        let mut next = 0;
        while let Some(pair) = all.pairs.get(next) {
            pair.references.clone().iter().for_each(|it| all.guess(it.own, it.other));
            next += 1;
        }
        all.spread_differences();
        all
    }

    fn guess(&mut self, copy: Global<'m>, form: Global<'m>) {
        let is_free = copy.is_local() && form.is_local() && !self.by_copy.contains_key(&copy);
        let symbol = self.forms.place(form).map(|(symbol, _)| symbol);
        if let Some(symbol) = symbol.filter(|it| is_free && !self.taken.contains(it))
            && !copy.is_plain_literal()
        {
            self.add(copy, symbol);
        }
    }

    fn add(&mut self, copy: Global<'m>, symbol: usize) {
        let (name, form) = (&self.forms.symbols[symbol].name, self.forms.symbols[symbol].latest());
        let layout = |level| self.forms.layouts.number(name, level);
        let is_compatible =
            layout(form.last) == layout(self.level) && self.is_compatible(copy, form);
        let references = is_compatible.then(|| self.references(copy, form.value)).flatten();
        let is_door = is_compatible && copy.as_function().is_some_and(|it| self.is_door(it));
        let verdict = match references {
            Some(_) => Verdict::Same,
            None => differing(copy, is_compatible),
        };
        let references = references.unwrap_or_default();
        self.by_copy.insert(copy, self.pairs.len());
        self.taken.insert(symbol);
        self.pairs.push(Pair { copy, symbol, verdict, is_compatible, is_door, references });
    }

    fn is_compatible(&self, copy: Global<'m>, form: Form<'m>) -> bool {
        let is_provided = ir::is_emitted(form.value) || !ir::is_emitted(copy);
        is_provided
            && copy.is_local() == form.value.is_local()
            && match (copy.as_function(), form.value.as_function()) {
                (Some(copy), Some(form)) => self.is_called_alike(copy, form),
                (copy, form) => copy.is_none() && form.is_none(),
            }
    }

    fn is_called_alike(&self, copy: Function<'m>, form: Function<'m>) -> bool {
        let is_same_slot = |slot| {
            let both = |name| [copy, form].map(|function| function.attributes_of(slot).get(name));
            let is_same_pointee = |name| match both(name).map(|it| it?.type_value()) {
                [Some(own), Some(other)] => own.is_laid_out_as(other),
                [own, other] => own == other,
            };
            // There, the alignment says where the caller puts its copy.
            let is_placed_alike =
                both("byval")[0].is_none() || both("align")[0] == both("align")[1];
            ["byval", "sret"].into_iter().all(is_same_pointee) && is_placed_alike
        };
        copy.signature() == form.signature()
            && copy.calling_convention() == form.calling_convention()
            && Slot::of_signature(copy.parameters().len()).all(is_same_slot)
            && self.pass_alike([copy, form], copy.signature())
    }

    fn pass_alike(&self, functions: [Function<'m>; 2], signature: Type<'m>) -> bool {
        let [own, other] = functions.map(|it| abi::passing(self.forms.machine, it, signature));
        own == other
    }

    /// What the two refer to, unless they differ in themselves.
    fn references(&self, copy: Global<'m>, form: Global<'m>) -> Option<Vec<Reference<'m>>> {
        let machine = self.forms.machine;
        if copy.is_declaration() || (form.is_declaration() && copy.is_variable()) {
            return Some(Vec::new());
        }
        if let Some((copy, form)) = copy.as_function().zip(form.as_function()) {
            let mut wide = copy.calls().filter(|&call| abi::is_wide_call(machine, call));
            (machine.features_of(copy).contains(machine.features_of(form))
                && wide.all(|call| self.pass_alike([copy, form], call.called_signature())))
            .then_some(())?;
        }
        copy.reads_like(form)
    }

    fn is_door(&self, function: Function<'m>) -> bool {
        let (machine, module) = (self.forms.machine, self.forms.cx.module);
        let is_large =
            || !function.is_discardable() && function.insts().nth(TOO_LARGE_TO_INLINE).is_some();
        ir::is_emitted(*function)
            && (function.attributes().has("noinline") || !may_bypass(function) || is_large())
            && !function.attributes().has("alwaysinline")
            && !abi::is_wide(machine, module, function.signature())
            && cloning::obstacle::to_dispatch(machine, function).is_none()
    }

    /// The pair that a reference leads to, if both sides name one symbol.
    fn target(&self, reference: &Reference<'m>) -> Option<(usize, usize)> {
        let (&index, (symbol, form)) =
            self.by_copy.get(&reference.own).zip(self.forms.place(reference.other))?;
        (self.pairs[index].symbol == symbol).then_some((index, form))
    }

    /// Whether a reference leads to a dispatcher, should the function differ.
    fn is_steady(&self, reference: &Reference<'m>, index: usize, form: usize) -> bool {
        let pair = &self.pairs[index];
        let later = &self.forms.symbols[pair.symbol].forms[form + 1..];
        pair.copy.as_function().is_some()
            && pair.is_compatible
            && later.iter().all(|form| form.continues)
            && match reference.mention {
                Mention::InData => true,
                Mention::InCode => pair.is_door,
                Mention::Label => false,
            }
    }

    fn spread_differences(&mut self) {
        let (mut users, mut open) = (vec![Vec::new(); self.pairs.len()], Vec::new());
        for (user, pair) in self.pairs.iter().enumerate() {
            if pair.verdict != Verdict::Same {
                open.push(user);
            }
            // Intrinsics exist once.
            for reference in pair.references.iter().filter(|it| it.own != it.other) {
                let is_latest = |index: usize, form| {
                    form + 1 == self.forms.symbols[self.pairs[index].symbol].forms.len()
                };
                match self.target(reference) {
                    Some((index, form)) if self.is_steady(reference, index, form) => {}
                    Some((index, form)) if is_latest(index, form) => users[index].push(user),
                    _ => open.push(user),
                }
            }
        }
        let mut seen = HashSet::new();
        while let Some(index) = open.pop() {
            if seen.insert(index) {
                let pair = &mut self.pairs[index];
                pair.verdict = differing(pair.copy, pair.is_compatible);
                open.append(&mut users[index]);
            }
        }
    }

    /// The symbols whose dispatcher is needed by something that stays the same.
    pub fn crossed(&self) -> Vec<usize> {
        let staying = self.pairs.iter().filter(|pair| pair.verdict == Verdict::Same);
        let targets = staying.flat_map(|pair| &pair.references).filter_map(|it| self.target(it));
        let pairs = targets.map(|(index, _)| &self.pairs[index]);
        pairs.filter(|pair| pair.verdict != Verdict::Same).map(|pair| pair.symbol).collect()
    }
}

fn differing(copy: Global, is_compatible: bool) -> Verdict {
    if is_compatible && copy.as_function().is_some() { Verdict::Continues } else { Verdict::Apart }
}
