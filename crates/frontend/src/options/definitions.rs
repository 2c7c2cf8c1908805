//! Gives each function definition the options of the pragmas and of the function around it.
//!
//! This happens after the function is parsed, just before its code is generated. Given with the
//! declaration, a target would make clang take redeclarations for versions of the function.

use std::collections::{HashMap, HashSet};

use tailor_llvm::ffi::contain;
use tailor_model::arch::x86::X86_64;
use tailor_model::function_options::optimization::{Settings, Switch};
use tailor_model::function_options::{Origin, requirement};
use tailor_model::ir::names;
use tailor_model::joined;

use super::declarations::Declarations;
use super::lists::extend_target;
use super::pragmas::Surroundings;
use super::{guards, pragmas, vectors};
use crate::clang::{Complaint, File, Function, Place, Quality, Use, UseKind};

pub struct Definitions {
    file: File,
    pub(super) declarations: Declarations,
    given: HashSet<Function>,
    finished: HashSet<Function>,
    /// Targets that are withheld unless the function turns out to need them. Clang refuses a call
    /// from baseline code to an `always_inline` function with a target, such as `std::move`.
    withheld: HashMap<Function, String>,
}

#[unsafe(no_mangle)]
extern "C" fn tailor_definitions_new(file: File) -> *mut Definitions {
    contain(|| {
        let (declarations, given, finished, withheld) = Default::default();
        Box::into_raw(Box::new(Definitions { file, declarations, given, finished, withheld }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn tailor_definitions_free(state: *mut Definitions) {
    // SAFETY: C++ hands back, once, what `tailor_definitions_new` gave it.
    contain(|| drop(unsafe { Box::from_raw(state) }))
}

/// Called whenever clang is between declarations, and before it generates any code.
#[unsafe(no_mangle)]
extern "C" fn tailor_declarations_settle(state: &mut Definitions) {
    contain(|| state.settle())
}

/// A function that code generation must be shown again, or null.
#[unsafe(no_mangle)]
extern "C" fn tailor_declarations_next_changed(state: &mut Definitions) -> Function {
    contain(|| state.declarations.next_changed().unwrap_or(Function::NONE))
}

/// Notes a function of a module, whose importers may have to instantiate or define it.
#[unsafe(no_mangle)]
extern "C" fn tailor_definition_export(state: &mut Definitions, function: Function) {
    contain(|| {
        let is_checked_again =
            function.is(Quality::MultiVersion) && function.is(Quality::Templated);
        if !state.finished.contains(&function) && !is_checked_again {
            pragmas::export(state.file, function);
        }
    })
}

/// Gives a function its options before its body is complete.
#[unsafe(no_mangle)]
extern "C" fn tailor_definition_give(
    state: &mut Definitions,
    function: Function,
    has_assembly: bool,
) {
    contain(|| {
        state.give_options(function);
        if let Some(target) = state.withheld.get(&function).filter(|_| has_assembly) {
            extend_target(state.file, function, target, "");
        }
    })
}

/// Returns whether the definition is new. If so, its lambdas come next, and then its end.
#[unsafe(no_mangle)]
extern "C" fn tailor_definition_begin(state: &mut Definitions, function: Function) -> bool {
    contain(|| {
        state.give_options(function);
        let is_new = state.finished.insert(function);
        if is_new {
            check_pragma_place(state.file, function);
        }
        is_new
    })
}

#[unsafe(no_mangle)]
extern "C" fn tailor_definition_end(state: &mut Definitions, function: Function) {
    contain(|| state.finish(function))
}

/// Notes a constructor that clang has defined for the class at this place.
#[unsafe(no_mangle)]
extern "C" fn tailor_definition_implied(
    state: &mut Definitions,
    constructor: Function,
    class: Place,
) {
    contain(|| {
        let target = pragmas::in_force(state.file, class).target;
        if !target.is_empty() && !state.finished.contains(&constructor) {
            state.withheld.insert(constructor, target);
        }
    })
}

/// At the end of the file. Inline functions are generated last, so it is not too late for them.
#[unsafe(no_mangle)]
extern "C" fn tailor_definitions_complete(state: &mut Definitions) {
    contain(|| {
        state.settle();
        state.grant_withheld();
    })
}

impl Definitions {
    fn settle(&mut self) {
        self.declarations.settle(self.file, |definition| {
            if self.finished.contains(&definition) {
                check_settings(self.file, definition);
            }
        });
    }

    fn give_options(&mut self, function: Function) {
        self.settle();
        if !self.given.insert(function) {
            return;
        }
        self.declarations.complete(function);
        catch_up_with_template(function);
        let is_intrinsic = function.target().is_some_and(|own| own.is_written)
            && function.is(Quality::AlwaysInline)
            && self.file.is_in_system_header(function.place());
        if is_intrinsic {
            self.finished.insert(function);
            return;
        }
        let settings = match function.enclosing() {
            Some(outer) => self.take_from_function(function, outer),
            None => self.take_from_pragmas(function),
        };
        if !settings.is_empty() {
            function.record(names::GIVEN_SETTINGS, &settings);
        }
    }

    /// Gives a lambda its target, and returns its settings.
    fn take_from_function(&mut self, lambda: Function, outer: Function) -> String {
        self.give_options(outer);
        let list = outer.target_list().or_else(|| self.withheld.get(&outer).cloned());
        if let Some(list) = list.filter(|list| !list.is_empty() && list != "default") {
            let is_borrowed = outer.fact(names::GIVEN_TARGET) == Some(Origin::Borrowed);
            self.give_target(
                lambda,
                list,
                if is_borrowed { Origin::Borrowed } else { Origin::Lambda },
            );
        }
        settings_of(outer)
    }

    /// Gives any other function its target, and returns its settings.
    fn take_from_pragmas(&mut self, function: Function) -> String {
        let file = self.file;
        let Surroundings { place, options, outside } = pragmas::for_definition(file, function);
        let is_hot = function.is(Quality::Hot) && file.command_line().speed > 0;
        let settings = joined(&options.all_settings(), if is_hot { "O3" } else { "" });
        if !options.target.is_empty() {
            let is_shared = [Quality::Inlined, Quality::Instance, Quality::Templated]
                .into_iter()
                .any(|quality| function.is(quality))
                || (file.is_in_system_header(place) && !function.is(Quality::ExternallyVisible));
            let outside = outside.map(|outside| outside.target);
            let origin = Origin::of_pragma(&options.target, outside.as_deref(), is_shared);
            if !function.is(Quality::MultiVersion) {
                self.give_target(function, options.target, origin);
            } else if origin != Origin::Borrowed {
                let message = "'#pragma GCC target' does not change one of a function's versions";
                file.report(function.place(), Complaint::IgnoredPragma, message);
            }
        }
        settings
    }

    fn give_target(&mut self, function: Function, target: String, origin: Origin) {
        let has_own = function.target().is_some() && function.fact(names::GIVEN_TARGET).is_none();
        function.record(names::GIVEN_TARGET, &if has_own { Origin::Attribute } else { origin });
        if origin.is_loose() && !has_own && function.is(Quality::AlwaysInline) {
            self.withheld.insert(function, target);
        } else {
            extend_target(self.file, function, &target, "");
        }
    }

    fn finish(&self, function: Function) {
        // It was only lent for parsing.
        if self.withheld.contains_key(&function) {
            function.set_target(None);
        }
        if let Some(list) = function.target_list() {
            if !function.is(Quality::MultiVersion) && list != "default" {
                function.record(names::OWN_TARGET, &());
                function.record(names::STATED_TARGET, &list);
            }
            vectors::check(self.file, function);
        }
        let declared = function.earlier().filter_map(|at| at.fact(names::TARGET_CLONES)).last();
        declared.inspect(|list| function.record(names::DECLARED_CLONES, list));
        check_settings(self.file, function);
        guards::admit(self.file, function);
    }

    fn grant_withheld(&mut self) {
        let file = self.file;
        let (baseline, is_x86) = (file.features(None), file.platform().triple.isa.is_x86());
        let is_beyond_baseline = |found: &Use| {
            let is_wide = found.vector_bits > X86_64.portable_vector_bits;
            let requirement = found.callee().map(Function::requirement).unwrap_or_default();
            match found.kind {
                // The x86 assembler takes any instruction, so only an operand's register can be missing.
                UseKind::Assembly => is_wide || !is_x86,
                // Such a call passes its vectors as its caller's target has it.
                UseKind::OpaqueCall if is_wide => true,
                _ => !requirement::is_met(&requirement, |name| baseline.has(name)),
            }
        };
        let mut grant = |&function: &Function, target: &mut String| {
            let mut needs = false;
            function.for_each_use(|found| needs |= is_beyond_baseline(found));
            if needs {
                extend_target(file, function, target, "");
                function.record(names::STATED_TARGET, target);
            }
            needs
        };
        self.withheld.retain(|function, _| !function.is(Quality::Templated));
        // A function that gets its target passes the need on to its callers.
        while self.withheld.extract_if(&mut grant).count() > 0 {}
    }
}

fn settings_of(function: Function) -> String {
    let [given, own] = [names::GIVEN_SETTINGS, names::OWN_SETTINGS]
        .map(|fact| function.fact(fact).unwrap_or_default());
    joined(&given, &own)
}

/// An instance that was named before its template was defined lacks the definition's target.
fn catch_up_with_template(function: Function) {
    let Some(pattern) = function.pattern() else { return };
    if let Some(target) =
        pattern.target().filter(|target| target.is_written && function.target().is_none())
    {
        function.set_target(Some(&target));
    }
}

fn check_pragma_place(file: File, function: Function) {
    if function.is(Quality::Instance) || function.enclosing().is_some() {
        return;
    }
    let body = function.body_extent();
    let last = pragmas::latest(file, body.end);
    if file.precedes(body.begin, last) {
        let message = "this pragma stands in a function's body, and does not change that function";
        file.report(last, Complaint::IgnoredPragma, message);
    }
}

/// Tells the passes what in the body outranks the function's options.
fn check_settings(file: File, function: Function) {
    let list = settings_of(function);
    if list.is_empty() {
        return;
    }
    let (settings, body) = (Settings::parse(&list), function.survey());
    let warn = |message| file.report(function.place(), Complaint::IgnoredAttribute, message);
    if body.has_loop_pragma {
        function.record(names::LOOP_PRAGMAS, &());
    }
    if function.is(Quality::Optnone) {
        function.record(names::OPTNONE, &());
    }
    if settings.get(Switch::Wrap) == Some(true) {
        ["signed-integer-overflow", "shift-base"]
            .into_iter()
            .for_each(|check| function.exempt(check));
    }
    if body.has_float_pragma && settings.relaxes_math() {
        function.record(names::FLOAT_PRAGMAS, &());
        warn("fast-math options are ignored in this function, which has floating-point pragmas");
    }
    if body.has_complex_product
        && file.command_line().limits_complex_range
        && settings.get(Switch::LimitedRange) == Some(false)
    {
        warn(
            "'no-fast-math' leaves this function's complex arithmetic with a limited range; use '#pragma STDC CX_LIMITED_RANGE OFF'",
        );
    }
}
