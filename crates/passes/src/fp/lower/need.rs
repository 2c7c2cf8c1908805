//! The rounding mode that must be in force at an instruction.

use std::collections::HashMap;

use tailor_llvm::{Function, Inst, Opcode};
use tailor_model::fp::Rounding;

use super::super::operation::Operation;
use super::super::{calls, carrier};
use super::{emit, exact, mirror};

/// The mode in force: one that the function established, or for `None` whichever the program has set.
pub type Mode = Option<Rounding>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Nothing,
    Exactly(Mode),
    /// This directed mode, or the opposite one with the signs turned round.
    Directed(Rounding),
}

pub const DYNAMIC: Need = Need::Exactly(None);

impl Need {
    pub fn is_static(self) -> bool {
        !matches!(self, Self::Nothing | DYNAMIC)
    }

    /// The mode that meets the need, where `direction` serves all that either direction can.
    pub fn mode(self, direction: Rounding) -> Option<Mode> {
        match self {
            Self::Nothing => None,
            Self::Exactly(mode) => Some(mode),
            Self::Directed(_) => Some(Some(direction)),
        }
    }
}

pub fn is_directed(mode: Rounding) -> bool {
    mode.mirrored() != mode
}

/// The mode that must be in force at an instruction. `summaries` has the need of each function lowered so far.
pub fn of<'m>(inst: Inst<'m>, summaries: &HashMap<Function<'m>, Need>) -> Need {
    if let Some(operation) = Operation::of(inst) {
        return match operation.env.mode_to_establish() {
            _ if exact::is_marked(inst) => Need::Nothing,
            _ if emit::may_call_rusts(inst, &operation) => DYNAMIC,
            _ if !carrier::is_carrier(inst) && emit::is_sensitive(inst, &operation) => DYNAMIC,
            _ if !operation.rounds() || emit::is_embedded(inst) => Need::Nothing,
            Some(mode) if is_directed(mode) && mirror::is_possible(inst, &operation) => {
                Need::Directed(mode)
            }
            mode => Need::Exactly(mode),
        };
    }
    match inst.opcode() {
        Opcode::LLVMCall if calls::env_of(inst).is_some() => {
            Need::Exactly(calls::env_of(inst).and_then(|env| env.mode_to_establish()))
        }
        Opcode::LLVMCall if emit::is_embedded(inst) => Need::Nothing,
        Opcode::LLVMCall if !inst.is_must_tail() => match inst.callee() {
            Some(callee) if callee.is_intrinsic() && is_indifferent(inst) => Need::Nothing,
            callee => callee.and_then(|callee| summaries.get(&callee).copied()).unwrap_or(DYNAMIC),
        },
        Opcode::LLVMAtomicRMW if inst.ty().scalar().is_float() => DYNAMIC,
        Opcode::LLVMCall | Opcode::LLVMInvoke | Opcode::LLVMCallBr => DYNAMIC,
        _ => Need::Nothing,
    }
}

/// Whether an intrinsic that is no floating-point operation neither sees the mode nor leaves the function.
fn is_indifferent(call: Inst) -> bool {
    const HINTS: [&str; 5] = [
        "llvm.assume",
        "llvm.experimental.noalias.scope.decl",
        "llvm.prefetch",
        "llvm.sideeffect",
        "llvm.pseudoprobe",
    ];
    let name = call.intrinsic_name().unwrap_or_default();
    let hidden = call.hidden_access();
    let is_arithmetic = name.starts_with("llvm.vp.") || name.starts_with("llvm.matrix.");
    HINTS.contains(&name)
        || !(hidden.reads() || hidden.writes() || is_arithmetic || name == "llvm.x86.sse.stmxcsr")
}

/// A mode for each need, with one direction for all those that can take either.
pub fn modes(needs: &[Need]) -> Vec<Option<Mode>> {
    let directed = |need: &Need| match need {
        Need::Exactly(mode) => mode.filter(|&mode| is_directed(mode)),
        _ => None,
    };
    let direction = needs.iter().find_map(directed).unwrap_or(Rounding::Upward);
    needs.iter().map(|need| need.mode(direction)).collect()
}
