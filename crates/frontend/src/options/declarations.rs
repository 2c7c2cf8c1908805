//! Adds up the facts of all declarations of a function.
//!
//! Clang refuses an annotation on a function that has versions, and drops one that follows the
//! definition. It checks both right after it has applied a declaration's attributes, so the
//! annotations are held back until it is done.

use tailor_model::ir::{Fact, names, split_annotation};

use super::versions;
use crate::clang::{File, Function, Quality};

/// The facts that attributes state.
const WRITTEN: [Fact; 3] = [names::OWN_SETTINGS.any(), names::CLONE, names::TARGET_CLONES.any()];

/// The first version of a function got these while it looked like the only one.
const OF_A_SINGLE_TARGET: [Fact; 2] = [names::OWN_TARGET, names::GIVEN_TARGET.any()];

struct Held {
    function: Function,
    annotations: Vec<String>,
    /// Its target as written, while clang is shown another.
    target: Option<String>,
}

#[derive(Default)]
pub struct Declarations {
    held: Vec<Held>,
    /// Versions in class templates never get theirs back, as clang checks each instance too.
    withheld: Vec<Held>,
    /// Code generation may have met these with other facts, or by another symbol.
    changed: Vec<Function>,
}

impl Declarations {
    /// Holds back a declaration's annotations. A version's target is spelled as clang takes it.
    pub fn hold(&mut self, file: File, function: Function, is_version: bool) {
        self.release(function);
        let target = is_version.then(|| versions::show_to_parser(file, function)).flatten();
        self.held.push(Held { function, annotations: function.own_annotations(), target });
        function.forget_facts();
        function.forget_exemptions();
    }

    /// Undoes `hold`, and says whether the target was respelled.
    pub fn release(&mut self, function: Function) -> bool {
        let is_meant = |held: &mut Held| held.function == function;
        let found =
            self.held.extract_if(.., is_meant).chain(self.withheld.extract_if(.., is_meant)).last();
        let Some(held) = found else { return false };
        held.annotations.iter().for_each(|text| function.annotate(text, false));
        held.target.inspect(|list| versions::respell(function, list)).is_some()
    }

    /// Once clang has merged the declarations, gives each the facts of all. `review` is shown
    /// each definition among them, and may record more.
    pub fn settle(&mut self, file: File, review: impl Fn(Function)) {
        let is_checked_again = |held: &mut Held| {
            held.function.is(Quality::MultiVersion) && held.function.is(Quality::Templated)
        };
        self.withheld.extend(self.held.extract_if(.., is_checked_again));
        let functions: Vec<_> = self.held.iter().map(|held| held.function).collect();
        for &function in &functions {
            self.release(function);
        }
        for function in functions {
            let is_version = function.is(Quality::MultiVersion);
            if is_version {
                versions::describe(file, function);
            }
            share(function, if is_version { &OF_A_SINGLE_TARGET } else { &[] });
            let mut declarations = function.declarations().into_iter();
            if let Some(definition) = declarations.find(|at| at.is(Quality::Definition)) {
                review(definition);
                share(function, &[]);
            }
            let is_late = function.earlier().any(|earlier| earlier.is(Quality::Definition));
            if (is_version || is_late) && !function.is(Quality::Templated) {
                self.changed.push(function);
            }
        }
    }

    pub fn next_changed(&mut self) -> Option<Function> {
        self.changed.pop()
    }

    /// Gives a definition what any declaration states, of itself or of its template. An instance
    /// starts with the attributes of the template's declaration by which it was first named.
    pub fn complete(&self, function: Function) {
        let Some(pattern) = function.pattern() else {
            if function.earlier().next().is_some() && !function.is(Quality::Templated) {
                share(function, &[]);
            }
            return;
        };
        let stated = |at: Function| {
            let held = self.withheld.iter().find(|held| held.function == at);
            held.map_or_else(|| at.own_annotations(), |held| held.annotations.clone())
        };
        let mut written: Vec<_> = pattern.declarations().into_iter().flat_map(stated).collect();
        written.retain(|text| states_any(text, &WRITTEN));
        written.iter().for_each(|text| function.annotate(text, false));
        if let Some(held) = self.withheld.iter().find(|held| held.function == pattern) {
            function.record(names::VERSIONED, &());
            held.target.iter().for_each(|list| function.record(names::STATED_TARGET, list));
        }
        share(function, &[]);
    }
}

fn states_any(annotation: &str, facts: &[Fact]) -> bool {
    split_annotation(annotation).is_some_and(|(name, _)| facts.iter().any(|at| at.text == name))
}

/// Gives each declaration the annotations of all, in the source's order, so that the last one wins.
fn share(function: Function, dropped: &[Fact]) {
    let declarations = function.declarations();
    let owned: Vec<_> = declarations.iter().map(|at| at.own_annotations()).collect();
    let mut all: Vec<&String> = Vec::new();
    for text in owned.iter().flatten().filter(|text| !states_any(text, dropped)) {
        all.retain(|&earlier| earlier != text);
        all.push(text);
    }
    for (declaration, own) in declarations.into_iter().zip(&owned) {
        declaration.forget_facts();
        all.iter().for_each(|&text| declaration.annotate(text, !own.contains(text)));
    }
}
