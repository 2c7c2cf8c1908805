//! Compile-time questions about the calling function's own target: Julia's `julia.cpu.have_fma.*`
//! and `julia.cpu.supports.*`, and C's `__builtin_have_fma`. None is left for run time.

use std::cell::LazyCell;
use std::collections::HashSet;

use tailor_llvm::control::{host_features, host_triple};
use tailor_llvm::{Function, Inst, Opcode, Severity, TargetTables, Value};
use tailor_model::control::Options;
use tailor_model::control::fma::{Family, JuliaRule};

use crate::cloning::VERSION;
use crate::context::Context;
use crate::pipeline::{Pass, When};

pub const CPU_FEATURES: Pass = Pass {
    name: "tailor-cpu-features",
    about: "Answer Julia's CPU queries and have-FMA, for each function's own target",
    when: When::Always,
    run: replace_all,
};

pub const JULIA_CPU_FEATURES: Pass =
    Pass { name: "jl-cpu-features", about: "The same as tailor-cpu-features", ..CPU_FEATURES };

pub const CHECK_FEATURES: Pass = Pass {
    name: "tailor-check-cpu-features",
    about: "Check the uses of Julia's CPU queries, and declare them pure",
    when: When::Finishing,
    run: declare_pure,
};

pub const FOLD_PRESENT_FEATURES: Pass = Pass {
    name: "tailor-fold-final-cpu-features",
    about: "Answer those of Julia's CPU queries and have-FMA that no clone could answer otherwise",
    when: When::Finishing,
    run: |cx| fold(cx, |call, answer| answer || call.function().attributes().has(VERSION)),
};

pub const FOLD_FEATURES: Pass = Pass {
    name: "tailor-fold-cpu-features",
    about: "Answer Julia's CPU queries and have-FMA, and drop the code that they rule out",
    when: When::Finishing,
    run: |cx| fold(cx, |_, _| true),
};

enum Question {
    /// Whether this type has a fused multiply-add, by this rule.
    Fma(String, JuliaRule),
    /// Whether the target has all of these features.
    Supports(String),
}

fn questions<'m>(cx: &Context<'_, 'm>) -> Vec<(Function<'m>, Question)> {
    let rule = cx.options.control.julia;
    let read = |declaration: Function<'m>| {
        let prefixes = ["julia.cpu.", "tailor.cpu.have_fma."];
        let prefix = prefixes.into_iter().find(|prefix| declaration.name_starts_with(prefix))?;
        let rest = declaration.name().split_off(prefix.len());
        let question = match (prefix, rest.split_once('.')) {
            ("julia.cpu.", Some(("have_fma", ty))) => Question::Fma(ty.to_owned(), rule),
            ("julia.cpu.", Some(("supports", list))) if rule == JuliaRule::Tables => {
                Question::Supports(list.to_owned())
            }
            ("julia.cpu.", _) => return None,
            _ => Question::Fma(rest, JuliaRule::Tables),
        };
        Some((declaration, question))
    };
    cx.module.functions().into_iter().filter_map(read).collect()
}

/// What is wrong with one use of a query.
fn misuse(query: Function, user: Value) -> Option<&'static str> {
    let Some(call) = user.as_inst().filter(|inst| inst.is_call()) else {
        return Some("can only be called, but its address is taken");
    };
    if call.arguments().contains(&query.into()) || call.called_value() != Some(query.into()) {
        Some("can only be called, but it is passed as an argument")
    } else if call.opcode() != Opcode::LLVMCall {
        Some("must be called with 'call', not 'invoke'")
    } else if call.ty().int_bits().is_none() {
        Some("must return an integer")
    } else {
        None
    }
}

/// The queries, unless any is misused. `reports` says whether to tell the user then.
fn checked<'m>(cx: &Context<'_, 'm>, reports: bool) -> Vec<(Function<'m>, Question)> {
    let mut all = questions(cx);
    let uses =
        all.iter().flat_map(|&(query, _)| query.users().into_iter().map(move |user| (query, user)));
    let faults: Vec<_> =
        uses.filter_map(|(query, user)| Some((query, user, misuse(query, user)?))).collect();
    for &(query, user, fault) in faults.iter().filter(|_| reports) {
        let message = format!("'{}' {fault}", query.name());
        match (user.as_inst(), user.as_global()) {
            (Some(inst), _) => inst.report(Severity::Error, &message),
            (_, Some(global)) => cx.module.error(&format!(
                "{}: {message} in '{}'",
                cx.module.source_name(),
                global.name()
            )),
            _ => cx.module.error(&format!("{}: {message} in a constant", cx.module.source_name())),
        }
    }
    all.retain(|_| faults.is_empty());
    all
}

struct Oracle<'o> {
    options: &'o Options,
    family: Family,
    tables: Option<TargetTables>,
}

impl<'o> Oracle<'o> {
    fn new(cx: &Context<'o, '_>) -> Self {
        let options = &cx.options.control;
        let mut triple = cx.module.triple();
        if triple.is_empty() && (options.cpu.is_some() || options.features.is_some()) {
            triple = host_triple();
        }
        Self { options, family: Family::of_triple(&triple), tables: TargetTables::of(&triple) }
    }

    fn answer(&self, question: &Question, caller: Function) -> bool {
        let own = |name| caller.attributes().text(name);
        let features = own("target-features").or_else(|| self.options.features.clone());
        let enabled = LazyCell::new(|| {
            let cpu = own("target-cpu").or_else(|| self.options.cpu.clone()).unwrap_or_default();
            self.tables
                .as_ref()
                .map(|tables| tables.enabled(&cpu, features.as_deref().unwrap_or_default()))
        });
        let has = |name: &str| enabled.as_ref().is_some_and(|enabled| enabled.contains(name));
        match question {
            Question::Supports(list) => list.split(',').all(has),
            Question::Fma(ty, JuliaRule::Tables) => enabled.is_some() && self.family.fuses(ty, has),
            Question::Fma(ty, JuliaRule::FeatureString) => {
                let of_host =
                    || (Family::of_triple(&host_triple()) == self.family).then(host_features);
                self.family
                    .fuses_by_string(ty, &features.clone().or_else(of_host).unwrap_or_default())
            }
        }
    }
}

/// Calls `settle` with each call of a query and its answer, and drops the unused declarations.
fn answer_each<'m>(cx: &Context<'_, 'm>, reports: bool, mut settle: impl FnMut(Inst<'m>, bool)) {
    let oracle = LazyCell::new(|| Oracle::new(cx));
    for (query, question) in checked(cx, reports) {
        for call in query.users().into_iter().filter_map(Value::as_inst) {
            settle(call, oracle.answer(&question, call.function()));
        }
        query.erase_if_unused();
    }
}

fn replace_all(cx: &Context) {
    answer_each(cx, true, |call, answer| call.replace_with(call.ty().constant(answer.into())));
}

/// Replaces the calls that `is_final` picks, and the branches on them.
fn fold(cx: &Context, is_final: fn(Inst, bool) -> bool) {
    let mut changed = HashSet::new();
    answer_each(cx, false, |call, answer| {
        if is_final(call, answer) {
            changed.insert(call.function());
            call.replace_and_simplify(call.ty().constant(answer.into()));
        }
    });
    changed.into_iter().for_each(Function::remove_dead_blocks);
}

fn declare_pure(cx: &Context) {
    checked(cx, true).into_iter().for_each(|(query, _)| super::make_pure(query));
}
