//! Takes back what a function claims of the alignment of memory.
//!
//! Programs overstate it, as with an aligned struct from `malloc`, and work while no instruction
//! checks. A clone has wider and more vector instructions than the baseline. The back end finds out
//! again what is certain: the alignment of the function's own stack, and of this file's variables.

use tailor_llvm::pass::Phase;
use tailor_llvm::{Attributes, Builder, Function, Inst, Opcode, Slot, Value};

use crate::abi;
use crate::arch::Machine;
use crate::pass::Context;

/// ThinLTO leaves coroutines whole until the link, which would then trust each frame to be as aligned
/// as its contents. So where those are wide, the frames are laid out now.
pub fn lay_out_frames(cx: &Context) {
    let mut coroutines = cx.module.definitions();
    coroutines.retain(|at| {
        cx.host.phase() == Phase::BeforeThinLink && at.attributes().has("presplitcoroutine")
    });
    let machine = (!coroutines.is_empty()).then(|| cx.machine()).flatten();
    let Some(machine) = machine.filter(|it| it.arch.unchecked_alignment.is_some()) else { return };
    let is_wide = |inst: Inst| {
        let bits = inst.room_alignment().map(|bytes| u64::from(bytes) * 8);
        bits > Some(machine.arch.portable_vector_bits)
            || abi::is_wide(machine, cx.module, inst.ty())
    };
    if coroutines.into_iter().flat_map(Function::insts).any(is_wide) {
        cx.host.run_module_passes("cgscc(coro-split)").expect("a fixed pipeline parses");
    }
}

/// `is_baseline` keeps what the baseline's own vector instructions check in any case.
pub fn forget(machine: &Machine, function: Function, is_baseline: bool) {
    let Some(unchecked) = machine.arch.unchecked_alignment else { return };
    let checked = u32::try_from(machine.arch.portable_vector_bits / 8).unwrap_or(0).max(unchecked);
    limit_signature(function.parameters().len(), unchecked, |slot| function.attributes_of(slot));
    for inst in function.insts().collect::<Vec<_>>() {
        if let Some(claimed) = inst.alignment().filter(|_| !needs_alignment(inst)) {
            let ty =
                if inst.opcode() == Opcode::LLVMStore { inst.operand(0).ty() } else { inst.ty() };
            let kept = if is_baseline && ty.is_vector() { checked } else { unchecked };
            inst.set_alignment(claimed.min(kept));
            inst.set_metadata("align", None);
        }
        for index in 0..inst.operand_count() {
            doubt_variable(inst, index, [unchecked, checked], is_baseline);
        }
        if assumes_alignment(inst) {
            inst.erase();
        } else if inst.is_call() {
            (0..inst.arguments().len()).for_each(|index| _ = copy_argument(inst, index, checked));
            limit_signature(inst.arguments().len(), unchecked, |slot| inst.attributes_of(slot));
            inst.callee().inspect(|callee| limit(callee.attributes_of(Slot::Return), unchecked));
        }
    }
}

/// Another file may lay out the variable that an operand points into, and then less aligned.
fn doubt_variable(inst: Inst, index: usize, [unchecked, checked]: [u32; 2], is_baseline: bool) {
    let address = inst.operand(index);
    let variable = (address.is_constant() && address.ty().is_pointer())
        .then(|| inst.function().module().base_and_offset(address).0.as_global());
    let Some(variable) = variable.flatten().filter(|at| at.alignment() > unchecked) else { return };
    let is_access = inst.alignment().is_some()
        || inst.opcode() == Opcode::LLVMGetElementPtr
        || inst.intrinsic_name().is_some_and(|name| name.starts_with("llvm.mem"));
    if variable.is_declaration() {
        variable.set_alignment(unchecked);
    } else if variable.is_interposable()
        && variable.alignment() > checked
        && is_access
        && !is_baseline
    {
        // This file's definition must keep its alignment, so the address is hidden instead.
        inst.set_operand(
            index,
            Builder::before(inst).assemble("", "=r,0", address.ty(), &[address], false),
        );
    }
}

/// The back end copies a `byval` argument as if its source were as aligned as the copy.
fn copy_argument(call: Inst, index: usize, checked: u32) -> Option<()> {
    let (attributes, source) = (call.attributes_of(Slot::Parameter(index)), call.operand(index));
    let ty = attributes.get("byval")?.type_value()?;
    let bytes = u32::try_from(attributes.get("align")?.int_value()?).ok()?;
    let is_own = source.as_inst().is_some_and(|at| at.room_type() == Some(ty));
    (bytes > checked && !is_own && !call.is_must_tail()).then_some(())?;
    let room = Builder::before(call.function().insts().next()?).alloca(ty);
    room.set_alignment(bytes);
    Builder::before(call).copy_memory(room.into(), source, ty);
    call.set_operand(index, room);
    Some(())
}

/// Without it, these would be other operations. The source has asked for them by name.
fn needs_alignment(access: Inst) -> bool {
    access.is_atomic() || access.metadata("nontemporal").is_some()
}

fn limit_signature<'m>(parameters: usize, bytes: u32, of: impl Fn(Slot) -> Attributes<'m>) {
    Slot::of_signature(parameters).for_each(|slot| limit(of(slot), bytes));
}

fn limit(pointer: Attributes, bytes: u32) {
    let claimed = pointer.get("align").and_then(|claim| claim.int_value());
    // There, the alignment says where the caller puts its copy.
    if claimed > Some(bytes.into()) && !pointer.has("byval") && !pointer.has("byref") {
        pointer.set_int("align", bytes.into());
    }
}

fn assumes_alignment(inst: Inst) -> bool {
    inst.intrinsic_name() == Some("llvm.assume")
        && (inst.has_bundle("align") || tests_address(inst.operand(0), 3))
}

fn tests_address(value: Value, depth: u8) -> bool {
    value.as_inst().filter(|_| depth > 0).is_some_and(|inst| match inst.opcode() {
        Opcode::LLVMPtrToInt => true,
        Opcode::LLVMICmp | Opcode::LLVMAnd => tests_address(inst.operand(0), depth - 1),
        _ => false,
    })
}
