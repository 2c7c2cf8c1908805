//! Replaces carriers by instructions that the back end keeps in place.

use tailor_llvm::{Builder, Function, HiddenAccess, Inst, Opcode, Value};
use tailor_model::fp::{FastMath, Format, FunctionEnv, Op};

use super::super::operation::{Emitter, Operation, negated, passes_floats, replace};
use super::super::{carrier, function_env};
use super::expand::has_vector_form;
use super::target::Target;
use crate::arch::Platform;
use crate::ir::float::{drop_function_flags, format, set_flags};
use crate::ir::{Attached, Facts, names};

pub fn is_embedded(inst: Inst) -> bool {
    inst.is_call() && inst.has_fact(names::EMBEDDED)
}

/// Whether a plain operation, or the back end's expansion of it, can depend on the mode.
pub fn is_sensitive(inst: Inst, operation: &Operation) -> bool {
    // LLVM turns a signed conversion into an unsigned one, and that of a loop's counter into a sum.
    let expands_to_arithmetic = matches!(
        operation.op,
        Op::Round | Op::LRound | Op::LLRound | Op::FromSigned | Op::FromUnsigned | Op::ToUnsigned
    );
    (operation.rounds() || expands_to_arithmetic || may_call_rusts(inst, operation))
        && !is_embedded(inst)
}

/// A program with Rust in it takes these functions from Rust's library, where they are right only in the usual mode.
pub fn may_call_rusts(inst: Inst, operation: &Operation) -> bool {
    let is_called = |function: Function| {
        let platform = Platform::of(&function.module().triple());
        platform.triple.isa.is_x86() && !platform.enabled_in(function).contains("sse4.1")
    };
    matches!(operation.op, Op::Round | Op::RoundEven) && is_called(inst.function())
}

/// Lowers the operations whose static mode fits into the instruction.
pub fn embedded(function: Function, target: &dyn Target) {
    // MemorySanitizer would report the unused lanes of the registers that such instructions take.
    if function.attributes().has("sanitize_memory") {
        return;
    }
    let mut previous: Option<Inst> = None;
    for inst in function.insts().collect::<Vec<_>>() {
        if let Some(operation) = carrier::read(inst).filter(Operation::rounds)
            && let Some(mode) = operation.env.mode_to_establish()
            && let Some(value) = target.embed(&Emitter::before(inst), &operation, mode)
        {
            let first = previous
                .filter(|previous| previous.block() == inst.block())
                .map_or(inst.block().insts().next(), Inst::next);
            for made in std::iter::successors(first, |at| at.next()).take_while(|&at| at != inst) {
                if made.is_call() {
                    made.add_fact(names::EMBEDDED);
                }
                previous = Some(made);
            }
            replace(inst, value);
        } else {
            previous = Some(inst);
        }
    }
}

/// Lowers every other carrier. In a pinned function they become constrained intrinsics, which follow the mode in force.
pub fn remaining(function: Function, target: &dyn Target, is_pinned: bool, is_linked_later: bool) {
    for inst in function.insts().collect::<Vec<_>>() {
        let Some(mut operation) = carrier::read(inst) else { continue };
        let emitter = Emitter::before(inst);
        if operation.sealed {
            drop_function_flags(function, FastMath::FINITE | FastMath::NSZ);
        }
        let stays_plain = operation.may_be_plain(&emitter.function_env)
            && !(is_pinned && is_sensitive(inst, &operation));
        let value = match operation.op {
            _ if stays_plain && operation.sealed => fenced(&emitter, operation),
            _ if stays_plain => emitter.plain(&operation).into(),
            Op::Compare { .. } if target.compares_vectors_by_hand(&operation) => {
                target.compare_vectors(&emitter, &operation)
            }
            Op::Class(_) => emitter.plain(&operation).into(),
            Op::Other(_) | Op::Canonicalize => pinned(&emitter, operation, target),
            // No back end has all of this type's constrained operations.
            _ if operation.formats().any(|format| format == Format::BFloat) => {
                pinned(&emitter, operation, target)
            }
            // LLVM would take such a vector apart, lane by lane.
            _ if operation.ty.is_scalable() && !has_vector_form(&operation.op) => {
                pinned(&emitter, operation, target)
            }
            _ if operation.ty.is_scalable() && !target.constrains_scalable_vectors() => {
                pinned(&emitter, operation, target)
            }
            _ => {
                if is_linked_later {
                    hide_cancellation(&emitter, &mut operation, target);
                }
                let value = constrained(&emitter, &operation);
                let may_lose_flags = operation.env.strict_except
                    && if operation.ty.is_vector() {
                        target.drops_unused_lanes()
                    } else {
                        target.delays_comparisons() && is_compared_before_call(inst, &operation)
                    };
                if may_lose_flags { pin(&emitter, value, target) } else { value }
            }
        };
        replace(inst, value);
    }
    if target.negates_before_rounding() {
        fence_fused(function);
    }
    function.insts().for_each(|inst| inst.detach(names::ANY_MODE));
    for call in function.calls() {
        call.remove_fact(names::EMBEDDED);
        call.remove_fact(names::ENV);
        function_env::mark(call, &FunctionEnv::DEFAULT);
        if is_pinned {
            call.attributes().add("strictfp");
        }
    }
    let attributes = function.attributes();
    function.remove_fact(names::FIXED_ENV);
    function.remove_fact(names::STATUS_READ);
    if is_pinned {
        // Link-time optimization may yet see the function, which now depends on the mode that it is called in.
        attributes.add("strictfp");
        attributes.remove("speculatable");
        function.allow_hidden_access(HiddenAccess::ReadWrite);
        function
            .call_sites()
            .into_iter()
            .for_each(|call| call.allow_hidden_access(HiddenAccess::ReadWrite));
    }
}

/// LLVM folds an exact sum of constants whatever the mode, though the mode gives a zero its sign.
fn hide_cancellation<'m>(
    emitter: &Emitter<'m>,
    operation: &mut Operation<'m>,
    target: &dyn Target,
) {
    if matches!(operation.op, Op::Add | Op::Sub | Op::Fma | Op::MulAdd) {
        let first = operation.operands[0];
        operation.operands[0] = if super::is_single_or_double(operation) {
            emitter.call("llvm.arithmetic.fence", &[first.ty()], &[first]).into()
        } else {
            pin(emitter, first, target)
        };
    }
}

/// Whether a comparison is followed in its block by something that may read or write the flags.
fn is_compared_before_call(inst: Inst, operation: &Operation) -> bool {
    let mut after = std::iter::successors(inst.next(), |at| at.next());
    let reaches_flags = |call: Inst| {
        let is_mxcsr = call.intrinsic_name().is_some_and(|name| name.ends_with("mxcsr"));
        is_mxcsr || (call.is_call() && call.callee().is_none_or(|callee| !callee.is_llvms()))
    };
    matches!(operation.op, Op::Compare { .. }) && after.any(reaches_flags)
}

/// The link-time optimizer may find a callee pure, and would then sink its call past a change of mode.
pub fn use_results_at_once(function: Function) {
    for call in function.calls().collect::<Vec<_>>() {
        let is_opaque = !call.callee().is_some_and(|callee| callee.is_llvms());
        let computes =
            is_opaque && !call.ty().is_void() && passes_floats(call) && !call.is_must_tail();
        if let Some(next) = call.next().filter(|_| computes) {
            Emitter::before(next).call("llvm.fake.use", &[], &[call.into()]);
        }
    }
}

/// Hides each fused multiply-add from a negation of its result.
fn fence_fused(function: Function) {
    for call in function.calls().collect::<Vec<_>>() {
        let is_fused = match call.intrinsic_name() {
            Some("llvm.experimental.constrained.fma") => true,
            // To nearest, only the sign of a zero is at stake.
            Some("llvm.fma") => call.users().into_iter().any(|user| negated(user).is_some()),
            _ => false,
        };
        if let Some(next) = call
            .next()
            .filter(|_| is_fused && format(call.ty()).is_some_and(|format| format.bits() <= 64))
        {
            let fence = Emitter::before(next).call(
                "llvm.arithmetic.fence",
                &[call.ty()],
                &[call.ty().poison()],
            );
            call.replace_uses_with(fence);
            fence.set_operand(0, call);
        }
    }
}

fn constrained<'m>(emitter: &Emitter<'m>, operation: &Operation<'m>) -> Value<'m> {
    let word = |text: &str| emitter.module.metadata_argument(emitter.module.metadata_text(text));
    let mut arguments = operation.operands.clone();
    let (name, overloads) = match operation.op {
        Op::Compare { predicate, signaling } => {
            arguments.push(word(predicate.name()));
            (if signaling { "fcmps" } else { "fcmp" }.to_owned(), vec![operation.operands[0].ty()])
        }
        Op::Powi => (Op::Powi.to_string(), vec![operation.ty]),
        ref op => (op.to_string(), operation.overloads()),
    };
    arguments.extend(operation.op.takes_rounding_operand().then(|| word("round.dynamic")));
    // With `ignore`, the back end would be free to move it.
    arguments.push(word(if operation.env.strict_except {
        "fpexcept.strict"
    } else {
        "fpexcept.maytrap"
    }));
    let call =
        emitter.call(&format!("llvm.experimental.constrained.{name}"), &overloads, &arguments);
    set_flags(call, operation.flags);
    match operation.op {
        // Some expansions subtract a bias, which gives -0 when rounding downward.
        // Frozen, the value is not known to be positive, and a link's optimizer keeps the cure.
        Op::FromUnsigned => {
            emitter.call("llvm.fabs", &[operation.ty], &[emitter.builder.freeze(*call)]).into()
        }
        _ => call.into(),
    }
}

/// A precise operation that the back end cannot combine with its fast-math neighbours.
fn fenced<'m>(emitter: &Emitter<'m>, mut operation: Operation<'m>) -> Value<'m> {
    let fence = |value: Value<'m>| {
        let is_opaque = value.as_inst().is_some_and(|inst| {
            inst.opcode() == Opcode::LLVMLoad
                || inst.intrinsic_name() == Some("llvm.arithmetic.fence")
        });
        match format(value.ty()) {
            Some(_) if !is_opaque && !value.is_constant() => {
                emitter.call("llvm.arithmetic.fence", &[value.ty()], &[value]).into()
            }
            _ => value,
        }
    };
    operation.operands.iter_mut().for_each(|operand| *operand = fence(*operand));
    fence(emitter.plain(&operation).into())
}

/// The same value, which the back end must have in full at this point, and cannot know before.
fn pin<'m>(emitter: &Emitter<'m>, value: Value<'m>, target: &dyn Target) -> Value<'m> {
    // Such a predicate has no form in memory, and no mode can change it.
    if value.ty().is_scalable() && value.ty().scalar().int_bits() == Some(1) {
        return value;
    }
    if let Some(class) = target.register_class(value.ty()) {
        return emitter
            .builder
            .assemble("", &format!("={class},0"), value.ty(), &[value], true)
            .into();
    }
    let slot = Builder::before(emitter.function.insts().next().expect("a definition has a body"))
        .alloca(value.ty());
    emitter.builder.through_volatile(value, slot.into())
}

/// An operation without a constrained form, held in place, and hidden from the back end's folds, by its operands and
/// its result.
fn pinned<'m>(
    emitter: &Emitter<'m>,
    mut operation: Operation<'m>,
    target: &dyn Target,
) -> Value<'m> {
    // Other operands are masks, and immediates that have to stay constants.
    let is_first_data = |index, operand: Value| {
        index == 0 && !(operand.is_constant() && operand.ty().int_bits().is_some())
    };
    for (index, operand) in operation.operands.iter_mut().enumerate() {
        if format(operand.ty()).is_some()
            || is_first_data(index, *operand) && operand.ty().scalar().int_bits().is_some()
        {
            *operand = pin(emitter, *operand, target);
        }
    }
    pin(emitter, emitter.plain(&operation).into(), target)
}
