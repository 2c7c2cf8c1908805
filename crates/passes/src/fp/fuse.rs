//! Makes a multiply-add that will be fused at run time fold as a fused one.
//!
//! LLVM rounds the product of two constants by itself, even where the target would have fused it. So while LLVM
//! simplifies, such a multiply-add is an `fma`. Then it is handed back, because only `fmuladd` can be a reduction.

use tailor_llvm::{Function, Inst, Opcode};
use tailor_model::fp::{FastMath, Op};

use super::contraction::is_fused;
use super::operation::{Emitter, Operation, replace};
use crate::ir::float::flags_of;
use crate::ir::{Attached, Symbols, names};
use crate::pass::{Context, Pass, When};

pub const COMMIT: Pass = Pass {
    name: "tailor-fp-fuse",
    about: "Turn each multiply-add that its function's target fuses into fma",
    when: When::Finishing,
    run: |cx| {
        if !cx.module.has_flag(names::CONTRACTS_BY_TARGET) {
            cx.module.definitions().into_iter().for_each(|function| commit(cx, function));
        }
    },
};

pub const RELEASE: Pass = Pass {
    name: "tailor-fp-unfuse",
    about: "Turn those back into fmuladd for the vectorizer",
    when: When::Finishing,
    run: release,
};

/// Whether this is a multiply-add that need not be fused, in either of its spellings.
pub fn is_optional(inst: Inst) -> bool {
    inst.intrinsic_name() == Some("llvm.fmuladd")
        || inst.attachment(names::OPTIONAL_FUSION).is_some()
}

fn commit<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    let is_candidate = |inst: &Inst| {
        let contracts = matches!(inst.opcode(), Opcode::LLVMFAdd | Opcode::LLVMFSub)
            && flags_of(*inst).contains(FastMath::CONTRACT);
        (contracts || inst.intrinsic_name() == Some("llvm.fmuladd"))
            && !flags_of(*inst).contains(FastMath::REASSOC)
    };
    let candidates: Vec<Inst> = function.insts().filter(is_candidate).collect();
    for inst in candidates {
        let emitter = Emitter::before(inst);
        if let Some(operation) = Operation::of_plain(inst)
            .filter(|_| is_fused(cx, inst))
            .and_then(|operation| as_fma(&emitter, operation))
        {
            let fma = emitter.plain(&operation);
            fma.attach(names::OPTIONAL_FUSION, cx.module.metadata_node(&[]));
            replace(inst, fma);
        }
    }
}

/// `fmuladd`, or a sum or difference with a product that may be contracted and has no other use.
fn as_fma<'m>(emitter: &Emitter<'m>, outer: Operation<'m>) -> Option<Operation<'m>> {
    if outer.op == Op::MulAdd {
        return Some(Operation { op: Op::Fma, ..outer });
    }
    let (index, product) = outer.operands.iter().enumerate().find_map(|(index, operand)| {
        let product =
            Operation::of_plain(operand.as_inst().filter(|inst| inst.users().len() == 1)?)?;
        (product.op == Op::Mul && product.flags.contains(FastMath::CONTRACT))
            .then_some((index, product))
    })?;
    let mut operands = [product.operands[0], product.operands[1], outer.operands[1 - index]];
    if outer.op == Op::Sub {
        let subtracted = if index == 0 { 2 } else { 0 };
        operands[subtracted] = emitter.negate(operands[subtracted]);
    }
    Some(Operation {
        flags: outer.flags & product.flags,
        ..outer.with(Op::Fma, &operands, outer.ty)
    })
}

fn release(cx: &Context) {
    let declarations = cx
        .module
        .functions()
        .into_iter()
        .filter(|function| function.intrinsic_name() == Some("llvm.fma"));
    for call in declarations
        .flat_map(Function::call_sites)
        .filter(|call| call.attachment(names::OPTIONAL_FUSION).is_some())
    {
        call.detach(names::OPTIONAL_FUSION);
        if !call.operand(0).is_constant() || !call.operand(1).is_constant() {
            call.set_callee(
                cx.module.intrinsic("llvm.fmuladd", &[call.ty()]).expect("LLVM has fmuladd"),
            );
        }
    }
}
