//! Which loops LLVM may be able to vectorize.

use tailor_llvm::{Function, Inst, Loop, Opcode, Recurrence, Value};

use crate::ir::{Facts, hints, names};
use crate::sums;

/// A loop that runs fewer times than this fills no wide vector.
const MIN_TRIPS: u32 = 4;

/// LLVM widens a search only over an array of a known size, and a bound above this comes from a type.
const MAX_SEARCH: u32 = 1 << 24;

pub fn may_be(at: Loop) -> bool {
    is_plain(at, |_| false) && has_lanes(at) && at.memory_vectorizes()
}

/// Whether this is the innermost loop of a nest, and can have no lanes.
pub fn is_scalar_inner(at: Loop) -> bool {
    at.is_innermost() && at.parent().is_some() && !(is_plain(at, |_| false) && has_lanes(at))
}

/// Whether a loop passes the tests that need no costly analysis, apart from the calls that are `excused`.
pub fn is_plain<'m>(at: Loop<'_, 'm>, excused: impl Fn(Inst<'m>) -> bool) -> bool {
    // LLVM widens no loop that already holds vectors. Their prices speak for such a loop.
    let widens = |inst: Inst<'m>| {
        !inst.ty().is_vector() && (!inst.is_call() || has_vector_form(inst) || excused(inst))
    };
    is_open(at) && at.insts().all(widens)
}

fn is_open(at: Loop) -> bool {
    let hints = at.hints();
    let is_off = hints::value(&hints, hints::IS_VECTORIZED) == Some(1)
        || hints::value(&hints, hints::ENABLE) == Some(0);
    at.is_innermost() && !is_off
}

/// The lanes of the vector that an instruction gives or takes first.
pub fn lanes_of(inst: Inst) -> Option<u32> {
    let mut types = [inst.ty()].into_iter().chain(inst.operands().map(|operand| operand.ty()));
    types.find(|ty| ty.is_vector()).map(|ty| ty.fixed_lanes().unwrap_or(0))
}

/// Whether all that a loop does is to walk arrays of 128-bit vectors, and compute the same in each lane.
pub fn has_narrow_vectors<'m>(at: Loop<'_, 'm>) -> bool {
    use Opcode::*;
    let (body, module) = (at.header(), at.header().function().module());
    let Some(lanes @ (2 | 4)) = at.insts().find_map(lanes_of) else { return false };
    let walks = |access: Inst<'m>, ty| {
        let is_ordinary = !access.is_volatile() && !access.is_atomic();
        is_ordinary
            && access.metadata("nontemporal").is_none()
            && module.bits_of(ty) == Some(128)
            && at.stride(access) == Some(16)
    };
    let fits = |inst: Inst<'m>| {
        let Some(own) = lanes_of(inst) else { return !inst.is_call() && !inst.touches_memory() };
        let stays = |user: Value<'m>| user.as_inst().is_some_and(|it| it.block() == body);
        // Lanes that differ in more than their addresses would have to be shuffled.
        let is_even = |operand: Value<'m>| {
            !operand.ty().is_vector()
                || operand.as_bits().is_some()
                || operand.as_inst().is_some_and(|it| it.block() == body)
        };
        let is_by_lane = match inst.opcode() {
            LLVMLoad => walks(inst, inst.ty()),
            LLVMStore => walks(inst, inst.operand(0).ty()),
            LLVMAdd | LLVMSub | LLVMMul | LLVMAnd | LLVMOr | LLVMXor | LLVMShl | LLVMLShr
            | LLVMAShr | LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv => true,
            _ => false,
        };
        own == lanes
            && is_by_lane
            && inst.operands().all(is_even)
            && inst.users().into_iter().all(stays)
    };
    is_open(at) && at.blocks().len() == 1 && at.insts().all(fits) && has_lanes(at)
}

pub fn has_vector_form(call: Inst) -> bool {
    let variant = "vector-function-abi-variant";
    call.attributes().has(variant)
        || call.callee().is_some_and(|callee| {
            let is_memory_intrinsic = callee.name_starts_with("llvm.mem");
            (callee.is_llvms() && !is_memory_intrinsic)
                || callee.attributes().has(variant)
                || is_pure_library_call(callee)
        })
}

/// A function such as `sinf` without `errno`, which the vectorizer treats as an intrinsic.
fn is_pure_library_call(callee: Function) -> bool {
    let is_pure =
        callee.attributes().get("memory").and_then(|memory| memory.int_value()) == Some(0);
    callee.is_declaration() && is_pure && !callee.has_fact(names::SCALAR)
}

/// Whether all that a loop does is to store the one value that it loads, at the same pace.
pub fn only_copies(at: Loop) -> bool {
    let all = |opcode| at.insts().filter(|inst| inst.opcode() == opcode).collect::<Vec<_>>();
    let (&[load], &[store]) = (&all(Opcode::LLVMLoad)[..], &all(Opcode::LLVMStore)[..]) else {
        return false;
    };
    at.blocks().len() == 1
        && load.users() == [*store]
        && store.operand(0) == *load
        && at.stride(load) == at.stride(store)
}

/// Whether the loop has a count, and each value that it carries can be carried in lanes.
pub fn has_lanes(at: Loop) -> bool {
    use Recurrence::*;
    let is_carried = |(phi, kind)| {
        matches!(kind, Induction | Reduction | Extremum | Delayed) || sums::is_carried(phi)
    };
    (at.is_countable() || at.max_trips().is_some_and(|trips| trips <= MAX_SEARCH))
        && at.max_trips().is_none_or(|trips| trips >= MIN_TRIPS)
        && at.recurrences().into_iter().all(is_carried)
}
