//! `#pragma GCC target`, `option`, `optimize`, `push_options`, `pop_options` and `reset_options`.
//!
//! Their state is the body of a macro, so the options at any place can be looked up at any time.
//! A module exports no such history, so there each function carries the state at its own place.

use tailor_llvm::ffi::{Sink, Str, contain};
use tailor_model::function_options::pragma::{InForce, Stack};
use tailor_model::ir::names;
use tailor_model::joined;

use super::lists;
use crate::clang::{Complaint, File, Function, Place, Word, WordKind, Words};

const STATE: &str = "__TAILOR_PRAGMA_OPTIONS__";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Target,
    Optimize,
    Push,
    Pop,
    Reset,
}

const PRAGMAS: [(&str, Kind); 6] = [
    ("target", Kind::Target),
    ("option", Kind::Target),
    ("optimize", Kind::Optimize),
    ("push_options", Kind::Push),
    ("pop_options", Kind::Pop),
    ("reset_options", Kind::Reset),
];

pub fn in_force(file: File, at: Place) -> InForce {
    if file.is_imported(at) {
        return InForce::default();
    }
    Stack::parse(&file.macro_at(STATE, at).word.text()).now
}

/// What the pragmas say at one declaration.
pub struct Surroundings {
    pub place: Place,
    pub options: InForce,
    /// The options where its file was included. Nothing, in the main file.
    pub outside: Option<InForce>,
}

fn around(file: File, declaration: Function) -> Surroundings {
    let place = declaration.place();
    if file.is_imported(place) {
        let text = names::PRAGMAS.in_annotations(&declaration.own_annotations());
        let mut stack = Stack::parse(&text.unwrap_or_default());
        let options = stack.now.clone();
        return Surroundings { place, options, outside: stack.pop().then_some(stack.now) };
    }
    let included_at = file.locate(place).and_then(|position| position.included_at.valid());
    let outside = included_at.map(|at| in_force(file, at));
    Surroundings { place, options: in_force(file, place), outside }
}

/// Records on a module's declaration what `around` tells its importers.
pub fn export(file: File, declaration: Function) {
    let Surroundings { place, options, outside } = around(file, declaration);
    let is_recorded = names::PRAGMAS.in_annotations(&declaration.own_annotations()).is_some();
    if !options.is_set() || is_recorded || file.is_imported(place) {
        return;
    }
    let mut stack = Stack::default();
    if let Some(outside) = outside {
        stack.now = outside;
        stack.push();
    }
    stack.now = options;
    declaration.add_fact(names::PRAGMAS, &stack.to_string());
}

/// The pragmas that count: those at the definition, or else at a prototype that they were written
/// for. A template's instances are at the template.
pub fn for_definition(file: File, function: Function) -> Surroundings {
    let written = function.pattern().unwrap_or(function);
    let own = around(file, written);
    if own.options.is_set() {
        return own;
    }
    let is_meant = |at: &Surroundings| {
        at.options.is_set() && at.outside.as_ref().is_none_or(|outside| !outside.is_set())
    };
    let prototypes = function.earlier().chain(written.earlier());
    prototypes.map(|at| around(file, at)).find(is_meant).unwrap_or(own)
}

/// The last of these pragmas before a place.
pub fn latest(file: File, at: Place) -> Place {
    file.macro_at(STATE, at).since
}

#[unsafe(no_mangle)]
extern "C" fn tailor_pragma_names(names: Sink) {
    contain(|| PRAGMAS.iter().for_each(|(name, _)| names.put(name)))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_apply_pragma(file: File, name: Str, place: Place, words: Words) {
    contain(|| {
        let (name, kind) =
            *PRAGMAS.iter().find(|row| row.0 == name.text()).expect("a listed pragma");
        let stack = Stack::parse(&file.macro_now(STATE).word.text());
        let before = stack.now.target.clone();
        let mut pragma = Pragma { file, name, kind, place, stack };
        pragma.apply(words.all());
        follow_target(file, &before, &pragma.stack.now.target, place);
        file.define(STATE, &pragma.stack.to_string(), place);
        file.note_options();
    })
}

/// Warns of each push that the file never pops, and takes back the macros that it might export.
#[unsafe(no_mangle)]
extern "C" fn tailor_end_pragmas(file: File) {
    contain(|| {
        if file.is_module() {
            let last = file.macro_now(STATE);
            follow_target(file, &Stack::parse(&last.word.text()).now.target, "", last.since);
        }
        let depth = |word: Str| Stack::parse(&word.text()).depth();
        let mut open = depth(file.macro_now(STATE).word);
        let history = file.macro_history(STATE);
        for (index, change) in history.iter().enumerate() {
            if history.get(index + 1).map_or(0, |before| depth(before.word)) < open {
                let message = "this push of '#pragma GCC' options has no matching pop";
                file.report(change.since, Complaint::IgnoredPragma, message);
                open -= 1;
            }
        }
    })
}

/// Makes `__AVX2__` and its kin say what the new target has.
fn follow_target(file: File, from: &str, to: &str, at: Place) {
    if from == to {
        return;
    }
    let (old, new) = (file.target_macros(from), file.target_macros(to));
    if !old.is_empty() && !new.is_empty() {
        // The intrinsics' headers use these types wherever they see this macro.
        if new.contains_key("__SSE2__") {
            file.allow_half_floats();
        }
        old.keys().filter(|&name| !new.contains_key(name)).for_each(|name| file.undefine(name, at));
        for (name, body) in new.iter().filter(|&(name, body)| old.get(name) != Some(body)) {
            file.define(name, body, at);
        }
    }
}

/// One use of a pragma.
struct Pragma {
    file: File,
    name: &'static str,
    kind: Kind,
    place: Place,
    stack: Stack,
}

impl Pragma {
    /// Under `-E`, messages are left to the compiler that reads the output.
    fn report(&self, at: Place, kind: Complaint, message: &str) {
        if self.file.is_parsed() {
            self.file.report(at, kind, message);
        }
    }

    fn apply(&mut self, words: &[Word]) {
        let name = self.name;
        if let (Kind::Push | Kind::Pop | Kind::Reset, Some(first)) = (self.kind, words.first()) {
            let message = format!("'#pragma GCC {name}' takes no arguments");
            self.report(first.place, Complaint::IgnoredPragma, &message);
        }
        let inner = match words {
            [open, inner @ .., close] if open.is("(") && close.is(")") => inner,
            _ => words,
        };
        let is = |keyword| matches!(inner, [only] if only.is(keyword));
        let now = &mut self.stack.now;
        match self.kind {
            Kind::Push => self.stack.push(),
            Kind::Pop => self.pop(),
            Kind::Reset => *now = InForce::default(),
            _ if is("push") => self.stack.push(),
            _ if is("pop") => self.pop(),
            Kind::Target if is("initial") => (now.target, now.target_settings) = Default::default(),
            Kind::Optimize if is("initial") => now.settings.clear(),
            kind => match self.list(inner) {
                Some(list) if kind == Kind::Target => self.add_target(&list, inner[0].place),
                Some(list) => self.add_settings(&list, inner[0].place),
                None => self.report(
                    words.first().map_or(self.place, |first| first.place),
                    Complaint::Error,
                    &format!("'#pragma GCC {name}' takes strings of options, push, pop or initial"),
                ),
            },
        }
    }

    /// Reads strings, and for `optimize` numbers, that commas separate.
    fn list(&self, words: &[Word]) -> Option<String> {
        let is_item = |word: &Word| {
            word.kind == WordKind::String
                || (word.kind == WordKind::Number && self.kind == Kind::Optimize)
        };
        let add = |list: String, pair: &[Word]| {
            let is_valid = is_item(&pair[0]) && pair.get(1).is_none_or(|comma| comma.is(","));
            is_valid.then(|| joined(&list, &pair[0].text.text()))
        };
        words.first()?;
        words.chunks(2).try_fold(String::new(), add)
    }

    fn pop(&mut self) {
        if !self.stack.pop() {
            let message = "this pop of '#pragma GCC' options has no matching push";
            self.report(self.place, Complaint::IgnoredPragma, message);
        }
    }

    fn add_target(&mut self, list: &str, at: Place) {
        let (file, now) = (self.file, &mut self.stack.now);
        if list == "default" {
            return now.target.clear();
        }
        let reading = lists::read_target(file, list);
        if file.is_parsed() {
            lists::report(file, at, Complaint::IgnoredPragma, &reading);
        }
        let options = reading.target.join(",");
        if reading.errors.is_empty()
            && (file.platform().triple.isa.is_x86() || file.accepts_target(at, &options))
        {
            now.target = lists::combine(file, &now.target, &options);
            now.target_settings = joined(&now.target_settings, &reading.settings.join(","));
        }
    }

    fn add_settings(&mut self, list: &str, at: Place) {
        if self.file.is_parsed() {
            let reading = lists::read_optimize(self.file, list);
            lists::report(self.file, at, Complaint::IgnoredPragma, &reading);
            self.stack.now.settings = joined(&self.stack.now.settings, &reading.settings.join(","));
        }
    }
}
