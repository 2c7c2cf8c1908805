//! AArch64 has no static rounding. Its modes are in FPCR, apart from the flags, so LLVM's own switch serves.

use tailor_llvm::Type;
use tailor_model::fp::Format;

use super::target::Target;
use crate::ir::float::format;

pub struct AArch64 {
    fused: Vec<Format>,
    half: bool,
}

impl AArch64 {
    pub fn new(fused: Vec<Format>, has: impl Fn(&str) -> bool) -> Self {
        Self { fused, half: has("fullfp16") }
    }
}

impl Target for AArch64 {
    fn has_fma(&self, format: Format) -> bool {
        self.fused.contains(&format)
    }

    fn has_half_arithmetic(&self, _: Type) -> bool {
        self.half
    }

    fn converts_half(&self, _: Format) -> bool {
        true
    }

    fn negates_before_rounding(&self) -> bool {
        true
    }

    fn register_class(&self, ty: Type) -> Option<&'static str> {
        let bits = format(ty)?.bits() * ty.lanes().unwrap_or(1);
        (bits == 128 || (matches!(bits, 32 | 64) && !ty.is_scalable())).then_some("w")
    }
}
