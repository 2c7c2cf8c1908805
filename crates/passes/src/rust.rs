//! Replaces the calls of the crate `tailor-ops` by what they stand for.

use tailor_llvm::{Builder, Function, Inst};
use tailor_model::fp::Op;
use tailor_model::rust::{self, Ops};

use crate::ir::{Facts, names};
use crate::pass::{Context, Pass, When};
use crate::{fp, queries};

pub const OPS: Pass = Pass {
    name: "tailor-rust-ops",
    about: "Turn the calls of the crate tailor-ops into operations and queries",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    let Some(machine) = cx.machine() else { return };
    for function in cx.module.functions() {
        match Ops::of(&function.name()) {
            Some(Ops::Directed(op, mode)) if is_operation(function, &op) => {
                calls(function).for_each(|call| fp::round(call, op.clone(), mode));
            }
            Some(Ops::Query(name)) if function.signature() == cx.module.int(1).function(&[]) => {
                let name = rust::queried(machine.arch, &name);
                let Some(wanted) = name.and_then(|name| machine.queried(name)) else { continue };
                for call in calls(function) {
                    let builder = Builder::before(call);
                    call.replace_with(queries::ask(&builder, cx.module, machine.arch, wanted));
                }
            }
            Some(Ops::Sum) => function.add_fact(names::SUMS_DECIDED),
            _ => {}
        }
    }
}

/// An ABI without floating-point registers may pass the numbers as integers.
fn is_operation(function: Function, op: &Op) -> bool {
    let ty = function.return_type();
    let count = match op {
        Op::Sqrt => 1,
        Op::Fma => 3,
        _ => 2,
    };
    ty.is_float() && function.signature() == ty.function(&vec![ty; count])
}

fn calls(function: Function<'_>) -> impl Iterator<Item = Inst<'_>> {
    let fits =
        move |call: &Inst| call.called_signature() == function.signature() && !call.is_must_tail();
    function.call_sites().into_iter().filter(fits).map(Inst::without_unwinding)
}
