//! Turns a family's entry into its dispatcher: a query and a tail call for each version.

use tailor_llvm::{Builder, Function, Inst, TailKind};

use crate::arch::Machine;
use crate::family::{Families, Family};
use crate::ir::{Facts, names};
use crate::pass::{Context, Pass, When};
use crate::{abi, queries};

pub const DISPATCH: Pass = Pass {
    name: "tailor-dispatch",
    about: "Make each automatically cloned function choose among its clones",
    when: When::Finishing,
    run,
};

/// What the entry loses, because it describes a body or would give the dispatcher a frame.
const BODY_ATTRIBUTES: [&str; 22] = [
    "alwaysinline",
    "inlinehint",
    "optnone",
    "presplitcoroutine",
    "coro_only_destroy_when_complete",
    "ssp",
    "sspreq",
    "sspstrong",
    "safestack",
    "shadowcallstack",
    "stackrealign",
    "frame-pointer",
    "disable-tail-calls",
    "sanitize_address",
    "sanitize_hwaddress",
    "sanitize_memory",
    "sanitize_thread",
    "sanitize_realtime",
    "sanitize_type",
    "instrument-function-entry-inlined",
    "instrument-function-exit-inlined",
    "fentry-call",
];

/// What it gains, so that tools see one call of one function.
const DISPATCHER_ATTRIBUTES: [&str; 3] = ["noinline", "noprofile", "nosanitize_coverage"];

fn run(cx: &Context) {
    let Some((families, machine)) = Families::any(cx) else { return };
    for mut family in families.all.into_iter().filter(|family| !family.is_dispatched()) {
        add(machine, &mut family);
        family.entry.add_fact(names::UNASKED);
    }
}

/// Moves the body out of the entry, puts the dispatcher there, and saves the family.
pub fn add(machine: &Machine, family: &mut Family) {
    family.move_out_fallback();
    let entry = family.entry;
    // The dataflow sanitizer has no attribute, and must rename the entry as it does every function.
    if BODY_ATTRIBUTES
        .iter()
        .any(|name| name.starts_with("sanitize_") && entry.attributes().has(name))
    {
        entry.attributes().add("disable_sanitizer_instrumentation");
    }
    BODY_ATTRIBUTES.into_iter().for_each(|name| entry.attributes().remove(name));
    DISPATCHER_ATTRIBUTES.into_iter().for_each(|name| entry.attributes().add(name));
    entry.add_fact(names::DISPATCHER);
    entry.attributes().set("function-instrument", "xray-never");

    let must_tail = must_tail(family.fallback);
    let forward = |builder: Builder, body: Function| {
        let call = forward(&builder, entry, body, must_tail);
        if body != family.fallback && abi::is_wide_call(machine, call) {
            abi::adapt_to_callee(machine, call, body);
        }
    };

    let mut block = entry.add_block();
    for version in &family.versions {
        let (taken, next) = (entry.add_block(), entry.add_block());
        let builder = Builder::at_end(block);
        let query = queries::ask(&builder, entry.module(), machine.arch, version.target.features);
        builder.branch(query.into(), taken, next);
        forward(Builder::at_end(taken), version.function);
        block = next;
    }
    forward(Builder::at_end(block), family.fallback);
    // A debugger steps over a call to code that has no line.
    entry.locate_at_start_of(family.fallback);
    family.save();
}

/// Only a guaranteed tail call forwards variadic arguments, and a body that makes such calls
/// relies on taking no stack. Elsewhere, back ends cannot keep the guarantee for every signature.
fn must_tail(body: Function) -> bool {
    body.signature().is_variadic() || body.calls().any(|call| call.is_must_tail())
}

fn forward<'m>(
    builder: &Builder<'m>,
    from: Function<'m>,
    to: Function<'m>,
    must_tail: bool,
) -> Inst<'m> {
    let call = builder.call(to, &from.parameters());
    call.copy_signature_attributes(from);
    call.attributes().add("noinline");
    call.attributes().copy("strictfp", from.attributes());
    call.set_tail_kind(if must_tail {
        TailKind::LLVMTailCallKindMustTail
    } else {
        TailKind::LLVMTailCallKindTail
    });
    builder.ret(Some(call.into()));
    call
}

/// A version cannot be a family's entry too, so the code of one that is marked moves to a function of its own.
pub fn pass_mark_inward(version: Function) {
    let inner = version.move_body();
    inner.set_name(&format!("{}.marked", version.name()));
    inner.remove_fact(names::VERSION);
    names::MARKS.into_iter().for_each(|mark| version.remove_fact(mark));
    version.attributes().remove("presplitcoroutine");
    forward(&Builder::at_end(version.add_block()), version, inner, must_tail(inner));
    version.locate_at_start_of(inner);
}
