//! Questions about the CPU. In the IR, each is a call to a pure declaration whose name says
//! what it asks, so that LLVM can merge and hoist them until they are folded or lowered.

mod fold;
mod lift;
mod lower;
mod runtime;

pub use fold::FOLD;
pub use lift::LIFT;
pub use lower::LOWER;
use tailor_llvm::{Builder, Function, Inst, Module, Severity};
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;

use crate::context::Context;

const PREFIX: &str = "tailor.cpu.supports.";

/// Inserts a query for whether the CPU has all of `wanted`.
pub fn ask<'m>(
    builder: &Builder<'m>,
    module: Module<'m>,
    arch: &Architecture,
    wanted: FeatureSet,
) -> Inst<'m> {
    let name = format!("{PREFIX}{}", arch.spell(wanted));
    let declaration = module.function(&name).unwrap_or_else(|| {
        let declaration = module.add_function(&name, module.int(1).function(&[]));
        // `memory` with no bits set is `memory(none)`.
        for attribute in
            ["memory", "nounwind", "willreturn", "nosync", "nofree", "nocallback", "speculatable"]
        {
            declaration.attributes().add(attribute);
        }
        declaration
    });
    builder.call(declaration, &[])
}

/// Every query that the module declares, with what it asks for.
fn declared<'m>(cx: &Context<'_, 'm>) -> Vec<(Function<'m>, FeatureSet)> {
    let read = |declaration: Function<'m>| {
        let wanted = cx.machine()?.arch.read(&declaration.name()[PREFIX.len()..]);
        let wanted = wanted.filter(|_| declaration.signature() == cx.module.int(1).function(&[]));
        if wanted.is_none() {
            declaration.report(
                Severity::Error,
                &format!("'{}' is not a valid CPU query", declaration.name()),
            );
        }
        Some((declaration, wanted?))
    };
    let functions = cx.module.functions().into_iter();
    functions.filter(|function| function.name_starts_with(PREFIX)).filter_map(read).collect()
}
