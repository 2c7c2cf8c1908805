//! What keeps a function from being cloned.

use tailor_llvm::{CallingConvention, Function, Inst, Slot};

use super::{assembly, reordering, routines};
use crate::arch::Machine;
use crate::ir::{Facts, names};
use crate::pass::Context;
use crate::{abi, fp};

/// Conventions under which no vector register is preserved beyond its low 128 bits, so that a
/// caller and a callee with different targets agree on what survives a call.
const PLAIN_CONVENTIONS: [CallingConvention; 7] = [
    CallingConvention::C,
    CallingConvention::FAST,
    CallingConvention::COLD,
    CallingConvention::PRESERVE_MOST,
    CallingConvention::PRESERVE_NONE,
    CallingConvention::X86_64_SYSV,
    CallingConvention::WIN64,
];

/// A function with one of these shares a mode or state of Arm's matrix unit with its caller.
const MATRIX_ATTRIBUTES: [&str; 14] = [
    "aarch64_pstate_sm_enabled",
    "aarch64_pstate_sm_compatible",
    "aarch64_pstate_sm_body",
    "aarch64_za_state_agnostic",
    "aarch64_new_za",
    "aarch64_in_za",
    "aarch64_out_za",
    "aarch64_inout_za",
    "aarch64_preserves_za",
    "aarch64_new_zt0",
    "aarch64_in_zt0",
    "aarch64_out_zt0",
    "aarch64_inout_zt0",
    "aarch64_preserves_zt0",
];

/// Why no clone of this function could be right, as a phrase that follows "because".
pub fn absolute(machine: &Machine, function: Function) -> Option<&'static str> {
    let attributes = function.attributes();
    let is_wide = abi::is_wide(machine, function.module(), function.signature());
    if attributes.has("naked") {
        Some("it is naked")
    } else if attributes.has("returns_twice") {
        Some("it returns twice")
    } else if !PLAIN_CONVENTIONS.contains(&function.calling_convention())
        || attributes.has("no_caller_saved_registers")
        || attributes.has("interrupt")
        || MATRIX_ATTRIBUTES.iter().any(|name| attributes.has(name))
    {
        Some("it has a special calling convention")
    } else if function.has_address_taken_block() {
        Some("it takes the address of a label")
    } else if is_wide && function.signature().is_variadic() {
        Some("it is variadic and passes wide vectors")
    } else if !machine.arch.forwards_variadic && function.signature().is_variadic() {
        Some("it is variadic, and this architecture cannot pass its arguments on")
    } else {
        function.calls().find_map(|call| in_call(machine, call))
    }
}

fn in_call(machine: &Machine, call: Inst) -> Option<&'static str> {
    let has = |name| {
        call.attributes().has(name)
            || call.callee().is_some_and(|callee| callee.attributes().has(name))
    };
    if assembly::defines_symbol(call) {
        Some("its inline assembly defines a symbol")
    } else if has("noduplicate") || call.intrinsic_name() == Some("llvm.localescape") {
        Some("it makes a call that must not be duplicated")
    } else if !PLAIN_CONVENTIONS.contains(&call.calling_convention())
        || has("no_caller_saved_registers")
    {
        Some("it calls a function with a special calling convention")
    } else if call.is_must_tail() && abi::is_wide_call(machine, call) {
        Some("it passes wide vectors in a guaranteed tail call")
    } else {
        None
    }
}

/// Why tailor does not clone this function unless it is marked.
pub fn unless_marked<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
) -> Option<&'static str> {
    let attributes = function.attributes();
    let has_vectors =
        machine.features_of(function).contains(machine.arch.set_of(machine.arch.vector_base));
    let reads_frame = |call: Inst| {
        let names = ["llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.frameaddress"];
        call.intrinsic_name().is_some_and(|name| names.contains(&name))
    };
    let is_in_place = |index| {
        ["inalloca", "preallocated"]
            .iter()
            .any(|name| function.attributes_of(Slot::Parameter(index)).has(name))
    };
    if let Some(obstacle) = absolute(machine, function) {
        Some(obstacle)
    } else if function.signature().is_variadic()
        || (0..function.parameters().len()).any(is_in_place)
    {
        Some("it is variadic")
    } else if !has_vectors && machine.arch.has_x87_baseline {
        Some("SSE2 would change the x87's results, which only marking it allows")
    } else if !has_vectors || attributes.has("noimplicitfloat") {
        Some("it is compiled without vector registers")
    } else if function.has_fact(names::OWN_TARGET) {
        Some("it has a target of its own")
    } else if function.section().is_some() {
        Some("it is placed in a section of its own")
    } else if function.calls().any(assembly::is_code) {
        // Its clobber list knows nothing of the registers that a clone adds.
        Some("it holds inline assembly")
    } else if function.calls().any(reads_frame) {
        Some("it reads its return or frame address")
    } else {
        to_same_bits(cx, machine, function)
    }
}

/// Why this function's code would compute other results with wider vectors.
pub fn to_same_bits<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
) -> Option<&'static str> {
    if reordering::is_in(cx, function) {
        Some("the vector width of one of its loops would change its floating-point results")
    } else if routines::is_in_loop(cx, function) {
        Some("the vector width would decide which routine of the vector math library it calls")
    } else if fp::has_ordered_sum(machine, function) {
        Some("the vector width would decide which of its multiply-adds are fused")
    } else {
        None
    }
}
