//! What keeps a function or a loop from being cloned.

use tailor_llvm::{Block, CallingConvention, Function, Inst, Loop, Opcode, Slot, TypeKind, Value};

use super::{assembly, reordering, routines};
use crate::arch::Machine;
use crate::cloning::outline::lifetime_of;
use crate::ir::{Facts, names, target};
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

/// Intrinsics that concern the frame, or the state, of the function that they stand in.
const BOUND_TO_FRAME: [&str; 14] = [
    "llvm.returnaddress",
    "llvm.addressofreturnaddress",
    "llvm.frameaddress",
    "llvm.sponentry",
    "llvm.stack",
    "llvm.get.dynamic.area.offset",
    "llvm.va_",
    "llvm.eh.",
    "llvm.coro.",
    "llvm.gc",
    "llvm.local",
    "llvm.read_",
    "llvm.write_register",
    "llvm.experimental.",
];

const SANITIZERS_OF_SCOPES: [&str; 3] =
    ["sanitize_address", "sanitize_hwaddress", "sanitize_memory"];

/// Why no clone of this function could be right, as a phrase that follows "because".
pub fn absolute(machine: &Machine, function: Function) -> Option<&'static str> {
    to_dispatch(machine, function)
        .or_else(|| function.has_address_taken_block().then_some("it takes the address of a label"))
        .or_else(|| function.calls().find_map(|call| in_call(machine, call)))
}

/// Why no dispatcher can stand in for this function.
pub fn to_dispatch(machine: &Machine, function: Function) -> Option<&'static str> {
    let is_wide = abi::is_wide(machine, function.module(), function.signature());
    if let Some(obstacle) = in_convention(function) {
        Some(obstacle)
    } else if function.attributes().has("returns_twice") {
        Some("it returns twice")
    } else if is_wide && function.signature().is_variadic() {
        Some("it is variadic and passes wide vectors")
    } else if !machine.arch.forwards_variadic && function.signature().is_variadic() {
        Some("it is variadic, and this architecture cannot pass its arguments on")
    } else {
        None
    }
}

/// Why a file cannot hold this function's code twice.
pub fn to_copy(function: Function) -> Option<&'static str> {
    function.calls().any(assembly::defines_symbol).then_some(DEFINES_SYMBOL)
}

const DEFINES_SYMBOL: &str = "its inline assembly defines a symbol";

fn in_convention(function: Function) -> Option<&'static str> {
    let has = |name: &str| function.attributes().has(name);
    let is_special = !PLAIN_CONVENTIONS.contains(&function.calling_convention())
        || has("no_caller_saved_registers")
        || has("interrupt")
        || MATRIX_ATTRIBUTES.into_iter().any(has);
    if has("naked") {
        Some("it is naked")
    } else {
        is_special.then_some("it has a special calling convention")
    }
}

fn call_has(call: Inst, name: &str) -> bool {
    call.attributes().has(name) || call.callee().is_some_and(|callee| callee.attributes().has(name))
}

fn in_call(machine: &Machine, call: Inst) -> Option<&'static str> {
    let has = |name| call_has(call, name);
    if assembly::defines_symbol(call) {
        Some(DEFINES_SYMBOL)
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

/// Why tailor does not clone this function whole unless it is marked.
pub fn unless_marked<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
) -> Option<&'static str> {
    to_any_part(machine, function)
        .or_else(|| to_whole(machine, function))
        .or_else(|| to_same_bits(cx, machine, function))
}

/// Why tailor clones no part of this function unasked.
pub fn to_any_part(machine: &Machine, function: Function) -> Option<&'static str> {
    let has_vector_base =
        machine.features_of(function).contains(machine.arch.set_of(machine.arch.vector_base));
    if let Some(obstacle) = in_convention(function) {
        Some(obstacle)
    } else if !has_vector_base && machine.arch.has_x87_baseline {
        Some("SSE2 would change the x87's results, which only marking it allows")
    } else if !has_vector_base || function.attributes().has("noimplicitfloat") {
        Some("it is compiled without vector registers")
    } else if reserves_call_register(machine, function) {
        Some("a register that calls need is reserved")
    } else if function.has_fact(names::OWN_TARGET) {
        Some("it has a target of its own")
    } else {
        function.section().map(|_| "it is placed in a section of its own")
    }
}

fn reserves_call_register(machine: &Machine, function: Function) -> bool {
    let features = target::features(function).unwrap_or_default();
    let mut reserved = features.split(',').filter_map(|it| it.strip_prefix("+reserve-"));
    reserved.any(|name| machine.arch.call_registers.contains(&name))
}

/// Why only this function's loops are cloned unasked, whatever they compute.
pub fn to_whole(machine: &Machine, function: Function) -> Option<&'static str> {
    let reads_frame =
        |call: Inst| call.intrinsic_name().is_some_and(|name| BOUND_TO_FRAME[..3].contains(&name));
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
    } else if function.calls().any(assembly::is_code) {
        // Its clobber list knows nothing of the registers that a clone adds.
        Some("it holds inline assembly")
    } else {
        function.calls().any(reads_frame).then_some("it reads its return or frame address")
    }
}

/// Why a loop cannot be cloned as a function of its own. `blocks` are those outside its inner loops.
pub fn to_loop<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    at: Loop<'_, 'm>,
    blocks: &[Block<'m>],
) -> Option<&'static str> {
    let is_labelled =
        |block: &Block| block.as_value().users().iter().any(|user| user.is_constant());
    let mut insts = blocks.iter().flat_map(|block| block.insts());
    insts.find_map(|inst| in_loop(machine, inst)).or_else(|| {
        if !at.is_simplified() || blocks.iter().any(is_labelled) {
            Some("it takes the address of a label")
        } else {
            to_widening(cx, machine, at, blocks)
        }
    })
}

fn in_loop(machine: &Machine, inst: Inst) -> Option<&'static str> {
    use Opcode::*;
    use TypeKind::{LLVMTargetExtTypeKind, LLVMTokenTypeKind, LLVMX86_AMXTypeKind};
    let is_immovable = |value: Value| {
        matches!(value.ty().kind(), LLVMTokenTypeKind | LLVMX86_AMXTypeKind | LLVMTargetExtTypeKind)
    };
    let is_bound = |name: &str| {
        BOUND_TO_FRAME.iter().any(|start| name.starts_with(start))
            && name != "llvm.experimental.noalias.scope.decl"
    };
    let is_checked =
        || SANITIZERS_OF_SCOPES.iter().any(|name| inst.function().attributes().has(name));
    match inst.opcode() {
        LLVMInvoke | LLVMLandingPad => Some("it handles exceptions"),
        LLVMIndirectBr => Some("it takes the address of a label"),
        LLVMCallBr => Some("it holds inline assembly"),
        LLVMAlloca => Some("it allocates on the stack"),
        LLVMVAArg => Some("it reads variadic arguments"),
        _ if is_immovable(*inst) || inst.operands().any(is_immovable) => {
            Some("it holds a value that cannot leave its function")
        }
        LLVMCall if assembly::is_code(inst) => Some("it holds inline assembly"),
        LLVMCall if call_has(inst, "returns_twice") => {
            Some("it calls a function that returns twice")
        }
        LLVMCall if inst.intrinsic_name().is_some_and(is_bound) => {
            Some("it works on its function's frame")
        }
        LLVMCall if lifetime_of(inst).is_some() && is_checked() => {
            Some("a sanitizer checks the scope of one of its variables")
        }
        LLVMCall => in_call(machine, inst),
        _ => None,
    }
}

const REORDERED: &str =
    "the vector width of one of its loops would change its floating-point results";
const REPLACED: &str =
    "the vector width would decide which routine of the vector math library it calls";
const UNFUSED: &str = "the vector width would decide which of its multiply-adds are fused";

/// Why a loop's own blocks would compute other results with wider vectors.
pub fn to_widening<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    at: Loop<'_, 'm>,
    blocks: &[Block<'m>],
) -> Option<&'static str> {
    let calls = || blocks.iter().flat_map(|block| block.insts()).filter(|inst| inst.is_call());
    let is_suspect = reordering::licenses(&at.hints()) || calls().any(reordering::is_extremum);
    if is_suspect && reordering::depends_on_width(at) {
        Some(REORDERED)
    } else if calls().any(|call| routines::is_replaceable(cx, call) && routines::is_strict(call)) {
        Some(REPLACED)
    } else {
        fp::has_ordered_sum(machine, calls()).then_some(UNFUSED)
    }
}

/// The same for all of a function.
pub fn to_same_bits<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
) -> Option<&'static str> {
    if reordering::is_in(cx, function) {
        Some(REORDERED)
    } else if routines::is_in_loop(cx, function) {
        Some(REPLACED)
    } else {
        fp::has_ordered_sum(machine, function.calls()).then_some(UNFUSED)
    }
}
