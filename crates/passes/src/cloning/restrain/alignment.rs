//! Takes back what a function claims of the alignment of memory.
//!
//! Programs overstate it, as with an aligned struct from `malloc`, and work while no instruction
//! checks. A clone has wider and more vector instructions than the baseline. The back end finds out
//! again what is certain: the alignment of the function's own stack, and of this file's variables.

use tailor_llvm::{Attributes, Function, Inst, Opcode, Slot, Value};

use crate::arch::Machine;

/// `is_baseline` keeps what the baseline's own vector instructions check in any case.
pub fn forget(machine: &Machine, function: Function, is_baseline: bool) {
    let Some(unchecked) = machine.arch.unchecked_alignment else { return };
    let module = function.module();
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
        let addresses = inst.operands().filter(|at| at.is_constant() && at.ty().is_pointer());
        for variable in addresses.filter_map(|at| module.base_and_offset(at).0.as_global()) {
            // Another file lays it out.
            if variable.is_declaration() && variable.alignment() > unchecked {
                variable.set_alignment(unchecked);
            }
        }
        if assumes_alignment(inst) {
            inst.erase();
        } else if inst.is_call() {
            limit_signature(inst.arguments().len(), unchecked, |slot| inst.attributes_of(slot));
            inst.callee().inspect(|callee| limit(callee.attributes_of(Slot::Return), unchecked));
        }
    }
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
