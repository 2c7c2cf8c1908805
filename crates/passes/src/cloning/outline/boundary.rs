//! The values that enter and leave a loop.

use std::collections::HashSet;

use tailor_llvm::{Block, Function, Inst, Loop, Opcode, Type, TypeKind, Value};

use super::outputs::Outputs;

/// How many steps of a value's computation are repeated.
const MAX_RECOMPUTED_STEPS: u8 = 6;

pub struct Boundary<'m> {
    pub preheader: Block<'m>,
    pub(super) inputs: Vec<Value<'m>>,
    /// Cheap steps before the loop that its copy repeats, operands first. They tell LLVM how the
    /// values relate: that two pointers are 16 bytes apart, or that a count is a multiple of 8.
    pub(super) recomputed: Vec<Inst<'m>>,
    /// Their phis are the outputs.
    pub(super) exits: Vec<Block<'m>>,
}

impl<'m> Boundary<'m> {
    pub fn of(at: Loop<'_, 'm>) -> Self {
        let preheader = at.preheader().expect("a simplified loop has a preheader");
        let mut boundary =
            Self { preheader, inputs: Vec::new(), recomputed: Vec::new(), exits: at.exits() };
        let parameters = boundary.host().parameters();
        let users: Vec<_> = at.insts().chain(boundary.outputs()).collect();
        let mut seen = HashSet::new();
        for value in users.into_iter().flat_map(|user| user.operands()) {
            if value.as_inst().is_none_or(|inst| !at.contains(inst.block())) {
                boundary.admit(value, MAX_RECOMPUTED_STEPS, &parameters, &mut seen);
            }
        }
        boundary
    }

    fn admit(
        &mut self,
        value: Value<'m>,
        steps: u8,
        parameters: &[Value<'m>],
        seen: &mut HashSet<Value<'m>>,
    ) {
        let is_local = value.as_inst().is_some() || parameters.contains(&value);
        if !is_local || !seen.insert(value) {
            return;
        }
        match value.as_inst().filter(|&inst| steps > 0 && is_telling(inst)) {
            Some(inst) => {
                inst.operands().for_each(|part| self.admit(part, steps - 1, parameters, seen));
                self.recomputed.push(inst);
            }
            None => self.inputs.push(value),
        }
    }

    pub fn host(&self) -> Function<'m> {
        self.preheader.function()
    }

    /// The last instruction before the loop.
    pub fn entrance(&self) -> Inst<'m> {
        self.preheader.terminator().expect("a preheader ends in a branch")
    }

    pub(super) fn outputs(&self) -> impl Iterator<Item = Inst<'m>> {
        self.exits.iter().copied().flat_map(Block::phis)
    }

    /// The function takes the inputs, and then a pointer for each row of outputs.
    /// It returns the number of the exit, if there are several, and the other outputs.
    pub(super) fn signature(&self) -> Type<'m> {
        let (module, outputs) = (self.host().module(), Outputs::of(self));
        let inputs = self.inputs.iter().map(|input| Some(input.ty()).filter(|&ty| is_plain(ty)));
        let passed = inputs.chain(outputs.rows.iter().map(|_| None));
        let passed = passed.map(|ty| ty.unwrap_or(module.pointer()));
        module.structure(&outputs.fields).function(&passed.collect::<Vec<_>>())
    }
}

/// Whether every target passes this type alike. Any other value crosses in memory.
pub(super) fn is_plain(ty: Type) -> bool {
    ty.is_pointer()
        || ty.int_bits().is_some_and(|bits| bits <= 64)
        || matches!(ty.kind(), TypeKind::LLVMFloatTypeKind | TypeKind::LLVMDoubleTypeKind)
}

fn is_telling(inst: Inst) -> bool {
    use Opcode::*;
    match inst.opcode() {
        LLVMGetElementPtr | LLVMZExt | LLVMSExt | LLVMTrunc => true,
        LLVMAdd | LLVMMul | LLVMShl | LLVMLShr | LLVMAnd | LLVMOr => inst.operand(1).is_constant(),
        _ => false,
    }
}

/// The variable whose lifetime an instruction starts or ends. Only its own function may do that.
pub fn lifetime_of(inst: Inst<'_>) -> Option<Value<'_>> {
    matches!(inst.intrinsic_name(), Some("llvm.lifetime.start" | "llvm.lifetime.end"))
        .then(|| inst.operand(0))
}
