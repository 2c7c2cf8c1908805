//! Questions about the CPU. In the IR, each is a call to a pure declaration whose name says
//! what it asks, so that LLVM can merge and hoist them until they are folded or lowered.

mod features;
mod fold;
mod lift;
mod lower;
mod runtime;

pub use features::{
    CHECK_FEATURES, CPU_FEATURES, FOLD_FEATURES, FOLD_PRESENT_FEATURES, JULIA_CPU_FEATURES,
    JULIAS_OWN_NAME,
};
pub use fold::FOLD;
pub use lift::{LIFT, LIFT_HWCAP, askers};
pub use lower::LOWER;
use tailor_llvm::{Builder, Function, Inst, Module, Severity};
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;

use crate::arch::Machine;
use crate::ir::{Facts, Named, Symbols, is_dispatcher, names};
use crate::pass::Context;

/// Inserts a query for whether the CPU has all of `wanted`.
pub fn ask<'m>(
    builder: &Builder<'m>,
    module: Module<'m>,
    arch: &Architecture,
    wanted: FeatureSet,
) -> Inst<'m> {
    let name = names::CPU_SUPPORTS.symbol(&arch.spell(wanted));
    let declaration = module.function(&name).unwrap_or_else(|| {
        let declaration = module.add_function(&name, module.int(1).function(&[]));
        make_pure(declaration);
        declaration
    });
    builder.call(declaration, &[])
}

fn make_pure(declaration: Function) {
    // `memory` with no bits set is `memory(none)`.
    for attribute in
        ["memory", "nounwind", "willreturn", "nosync", "nofree", "nocallback", "speculatable"]
    {
        declaration.attributes().add(attribute);
    }
}

/// Whether a function asks anything that its clones would each answer for themselves.
pub fn has_any(cx: &Context, function: Function) -> bool {
    features::is_asked_by(function) || !asked_by(cx, function).is_empty()
}

/// What each query in a function asks for.
pub fn asked_by(cx: &Context, function: Function) -> Vec<FeatureSet> {
    let queries = function.calls().filter_map(|call| call.callee()?.spelled(names::CPU_SUPPORTS));
    queries.filter_map(|asked| cx.machine()?.arch.read(&asked)).collect()
}

/// The features that a function may take for granted when it asks for `wanted`. The command line
/// alone answers no question, because a program may ask whether it can run at all.
fn assumed(cx: &Context, machine: &Machine, function: Function, wanted: FeatureSet) -> FeatureSet {
    let (own, command_line) = (machine.features_of(function), cx.baseline(machine));
    if is_dispatcher(function) || !command_line.contains(wanted) {
        return own;
    }
    let implied = machine.arch.names(own - command_line).filter_map(|name| machine.queried(name));
    let lists = [names::VERSION, names::STATED_TARGET].map(|list| function.fact(list));
    let items = lists.iter().flatten().flat_map(|list| list.split(','));
    // An item that is no target, such as `no-fma`, vouches for nothing.
    let targets = items.flat_map(|item| machine.targets([item])).flatten();
    let vouched: FeatureSet = implied.chain(targets.map(|target| target.features)).collect();
    own & (vouched | machine.arch.level_features(0))
}

/// Every query that the module declares, with what it asks for.
fn declared<'m>(cx: &Context<'_, 'm>) -> Vec<(Function<'m>, FeatureSet)> {
    let read = |declaration: Function<'m>| {
        let wanted = cx.machine()?.arch.read(&declaration.spelled(names::CPU_SUPPORTS)?);
        let wanted = wanted.filter(|_| declaration.signature() == cx.module.int(1).function(&[]));
        if wanted.is_none() {
            declaration.report(
                Severity::Error,
                &format!("'{}' is not a valid CPU query", declaration.name()),
            );
        }
        Some((declaration, wanted?))
    };
    cx.module.functions_under(names::CPU_SUPPORTS).into_iter().filter_map(read).collect()
}
