//! What a carrier will cost once it is lowered, which LLVM's cost model cannot know.

use tailor_llvm::Inst;
use tailor_model::fp::{Format, Op};

use super::super::{carrier, correct};
use crate::pass::Context;

/// Negations, and a share of the switches, for a static mode that the instruction cannot hold.
const SWITCHED: u32 = 4;
/// A library call, or a long expansion.
const SLOW: u32 = 16;
/// A correctly rounded function, for one number or for a register of them.
const ROUTINE: u32 = 40;
/// What the routine spends on asking the CPU, if its caller does not know.
const CHOICE: u32 = 8;

/// The cost of a carrier for each vector register, on its function's target, in the units of LLVM's cost model.
pub fn cost(cx: &Context, inst: Inst) -> Option<u32> {
    let operation = carrier::is_carrier(inst).then(|| carrier::read_masked(inst))??;
    if let Op::Correct(function) = operation.op {
        let is_wide = !function.lanes(Format::Double).is_empty();
        let each = ROUTINE + correct::routine_bits(cx, inst.function()).map_or(CHOICE, |_| 0);
        return Some(each * operation.ty.fixed_lanes().filter(|_| !is_wide).unwrap_or(1));
    }
    let target = super::target_of(cx, inst.function());
    let is_slow = match operation.op {
        Op::Fma => !operation.formats().all(|format| target.has_fma(format)),
        Op::Rint | Op::NearbyInt | Op::Floor | Op::Ceil | Op::Trunc | Op::RoundEven => {
            !target.rounds_to_integers()
        }
        ref op => {
            op.is_transcendental()
                || (operation.formats().any(|format| format == Format::Half)
                    && !target.converts_half(Format::Float))
        }
    };
    let switches = operation.rounds()
        && operation.env.mode_to_establish().is_some()
        && !target.can_embed(&operation);
    Some(if is_slow { SLOW } else { 1 } + if switches { SWITCHED } else { 0 })
}
