//! What lowering needs to know of an architecture.

use std::collections::BTreeSet;

use tailor_llvm::{Function, Type, Value};
use tailor_model::arch::{Isa, Triple};
use tailor_model::fp::{Format, FunctionEnv, Rounding};

use super::super::operation::{Emitter, Operation};
use super::{aarch64, riscv, x86};

/// Where a function's switches keep their state.
pub struct Switches<'m> {
    /// Four bytes on the stack.
    pub scratch: Value<'m>,
    /// Whether library code runs in the switched mode, and not only the function's own instructions.
    pub for_library: bool,
}

pub trait Target {
    fn has_fma(&self, format: Format) -> bool;

    /// Whether the hardware computes on this half-precision type, scalar or vector.
    fn has_half_arithmetic(&self, _: Type) -> bool {
        false
    }

    /// Whether the hardware converts between half and this format.
    fn converts_half(&self, format: Format) -> bool;

    /// Whether the back end's own code for plain half-precision operations is sure to link.
    fn has_half_library(&self) -> bool {
        true
    }

    /// Whether the hardware can do the operation rounding to nearest with ties away from zero.
    fn rounds_ties_away(&self, _: &Operation) -> bool {
        false
    }

    /// Whether a vector operation is better done one lane at a time.
    fn prefers_scalars(&self, _: &Operation, _: &FunctionEnv) -> bool {
        false
    }

    /// Whether one vector instruction converts 64-bit integers to floats. The back end's substitutes round twice.
    fn narrows_integer_vectors(&self) -> bool {
        false
    }

    /// Whether the back end can compile constrained intrinsics on scalable vectors.
    fn constrains_scalable_vectors(&self) -> bool {
        false
    }

    /// Whether the back end turns `-fma(a, b, c)` into an instruction that computes `fma(-a, b, -c)`.
    fn negates_before_rounding(&self) -> bool {
        false
    }

    /// Whether the back end leaves garbage in the lanes of a strict operation that nothing reads, which raises flags.
    fn drops_unused_lanes(&self) -> bool {
        false
    }

    /// Whether the back end moves a strict comparison down to its branch, past what reads the flags.
    fn delays_comparisons(&self) -> bool {
        false
    }

    /// Whether a dynamic mode can make the hardware flush subnormals.
    fn can_flush(&self) -> bool {
        true
    }

    /// Whether one instruction rounds to an integer.
    fn rounds_to_integers(&self) -> bool {
        true
    }

    /// Whether one instruction rounds to an integer with ties away from zero.
    fn has_round(&self) -> bool {
        true
    }

    /// Whether the back end would do a strict comparison lane by lane, though there are instructions for it.
    /// Those that order their operands all signal.
    fn compares_vectors_by_hand(&self, _: &Operation) -> bool {
        false
    }

    /// Emits those instructions.
    fn compare_vectors<'m>(&self, _: &Emitter<'m>, _: &Operation<'m>) -> Value<'m> {
        unreachable!("this target leaves comparisons to its back end")
    }

    /// Whether there is an instruction for the operation that holds a rounding mode itself.
    fn can_embed(&self, _: &Operation) -> bool {
        false
    }

    /// Emits that instruction with `mode` in it, if there is one.
    fn embed<'m>(&self, _: &Emitter<'m>, _: &Operation<'m>, _mode: Rounding) -> Option<Value<'m>> {
        None
    }

    /// The inline assembly constraint for a register that holds this type, if one surely exists.
    fn register_class(&self, _: Type) -> Option<&'static str> {
        None
    }

    fn can_switch(&self) -> bool {
        true
    }

    /// Whether the back end takes a switch for redundant when only a callee reads its mode.
    fn drops_unread_switches(&self) -> bool {
        false
    }

    /// The numbers that `fesetround` takes on Linux.
    fn library_modes(&self) -> &'static [u64] {
        &[]
    }

    /// Spares the program's own code a reading of the control register, where the last one still holds.
    fn reuse_readings(&self, _: Function) {}

    /// The `i32` that `switch` takes for a mode.
    fn encode(&self, mode: Rounding) -> u32 {
        mode.flt_rounds().into()
    }

    /// Puts an encoded mode in force, and touches nothing else. With `save`, returns the mode that was.
    fn switch<'m>(
        &self,
        emitter: &Emitter<'m>,
        _: &Switches<'m>,
        mode: Value<'m>,
        save: bool,
    ) -> Option<Value<'m>> {
        let old = save.then(|| emitter.call("llvm.get.rounding", &[], &[]).into());
        emitter.call("llvm.set.rounding", &[], &[mode]);
        if self.drops_unread_switches() {
            let read = emitter.call("llvm.get.rounding", &[], &[]).into();
            emitter.builder.assemble("", "r", emitter.module.void(), &[read], true);
        }
        old
    }
}

/// An architecture on which tailor leaves the mode to the program.
struct Unknown;

impl Target for Unknown {
    fn has_fma(&self, _: Format) -> bool {
        false
    }

    fn converts_half(&self, _: Format) -> bool {
        true
    }

    fn can_switch(&self) -> bool {
        false
    }
}

pub fn of(triple: &Triple, features: &BTreeSet<String>) -> Box<dyn Target> {
    let has = |feature: &str| features.contains(feature);
    let formats = [Format::Half, Format::Float, Format::Double].into_iter();
    let fused = formats.filter(|&format| triple.isa.fuses(format, has)).collect();
    match triple.isa {
        _ if triple.is_big_endian => Box::new(Unknown),
        Isa::X86_64 => Box::new(x86::X86::new(fused, has)),
        Isa::AArch64 => Box::new(aarch64::AArch64::new(fused, has)),
        Isa::RiscV64 if has("d") => Box::new(riscv::RiscV::new(fused, has)),
        _ => Box::new(Unknown),
    }
}
