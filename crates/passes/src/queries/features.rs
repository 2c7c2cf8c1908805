//! Compile-time questions about the calling function's own target: Julia's `julia.cpu.have_fma.*`
//! and `julia.cpu.supports.*`, and C's `__builtin_have_fma`. None is left for run time.

use std::cell::LazyCell;
use std::collections::HashSet;

use tailor_llvm::target::{host_features, host_triple};
use tailor_llvm::{Function, Inst, Opcode, Severity, Value};
use tailor_model::julia::{self, Options, Rule};

use crate::arch::Platform;
use crate::ir::{Facts, Named, names, target};
use crate::pass::{Context, Pass, When};

pub const CPU_FEATURES: Pass = Pass {
    name: "tailor-cpu-features",
    about: "Answer Julia's CPU queries and have-FMA, for each function's own target",
    when: When::Always,
    run: replace_all,
};

pub const JULIA_CPU_FEATURES: Pass =
    Pass { name: "jl-cpu-features", about: "The same as tailor-cpu-features", ..CPU_FEATURES };

pub const JULIAS_OWN_NAME: Pass = Pass { name: "CPUFeatures", ..JULIA_CPU_FEATURES };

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
    run: |cx| fold(cx, |call, answer| answer || call.function().has_fact(names::VERSION)),
};

pub const FOLD_FEATURES: Pass = Pass {
    name: "tailor-fold-cpu-features",
    about: "Answer Julia's CPU queries and have-FMA, and drop the code that they rule out",
    when: When::Finishing,
    run: |cx| fold(cx, |_, _| true),
};

enum Question {
    /// Whether this type has a fused multiply-add, by this rule.
    Fma(String, Rule),
    /// Whether the target has all of these features.
    Supports(String),
}

fn questions<'m>(cx: &Context<'_, 'm>) -> Vec<(Function<'m>, Question)> {
    let rule = cx.options.julia.rule;
    let read = |declaration: Function<'m>| {
        let fma = |prefix, rule| declaration.spelled(prefix).map(|ty| Question::Fma(ty, rule));
        let supports =
            || declaration.spelled(names::JULIA_SUPPORTS).filter(|_| rule == Rule::Tables);
        let question =
            fma(names::JULIA_HAVE_FMA, rule).or_else(|| fma(names::HAVE_FMA, Rule::Tables));
        Some((declaration, question.or_else(|| supports().map(Question::Supports))?))
    };
    cx.module.functions().into_iter().filter_map(read).collect()
}

/// Whether the function asks about its own target.
pub fn is_asked_by(function: Function) -> bool {
    let prefixes = [names::HAVE_FMA, names::JULIA_HAVE_FMA, names::JULIA_SUPPORTS];
    let mut callees = function.calls().filter_map(Inst::callee);
    callees.any(|callee| prefixes.into_iter().any(|prefix| callee.is_under(prefix)))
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
    platform: &'static Platform,
}

impl<'o> Oracle<'o> {
    fn new(cx: &Context<'o, '_>) -> Self {
        let options = &cx.options.julia;
        let mut triple = cx.module.triple();
        if triple.is_empty() && (options.cpu.is_some() || options.features.is_some()) {
            triple = host_triple();
        }
        Self { options, platform: Platform::of(&triple) }
    }

    fn answer(&self, question: &Question, caller: Function) -> bool {
        let isa = self.platform.triple.isa;
        let features = target::features(caller).or_else(|| self.options.features.clone());
        let enabled = LazyCell::new(|| {
            let cpu = target::cpu(caller).or_else(|| self.options.cpu.clone()).unwrap_or_default();
            self.platform
                .tables()
                .map(|tables| tables.enabled(&cpu, features.as_deref().unwrap_or_default()))
        });
        let has = |name: &str| enabled.as_ref().is_some_and(|enabled| enabled.contains(name));
        match question {
            Question::Supports(list) => list.split(',').all(has),
            Question::Fma(ty, Rule::Tables) => enabled.is_some() && julia::fuses(isa, ty, has),
            Question::Fma(ty, Rule::FeatureString) => {
                let host = Platform::of(&host_triple()).triple.isa;
                let is_of_host = host == isa || (host.is_x86() && isa.is_x86());
                let of_host = || is_of_host.then(host_features);
                julia::fuses_by_string(
                    isa,
                    ty,
                    &features.clone().or_else(of_host).unwrap_or_default(),
                )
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
