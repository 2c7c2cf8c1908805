//! The one table of which targets have a fused multiply-add.

use super::Isa;
use crate::fp::Format::{self, Double, Float, Half};

const BOTH: &[Format] = &[Float, Double];

impl Isa {
    /// Each feature that brings the instruction, with its formats. `None` stands for every CPU.
    pub fn fusing_features(self) -> &'static [(Option<&'static str>, &'static [Format])] {
        match self {
            Self::X86_64 | Self::X86_32 => &[(Some("fma"), BOTH), (Some("fma4"), BOTH)],
            Self::Arm => &[(Some("vfp4"), BOTH), (Some("vfp4sp"), &[Float])],
            Self::AArch64 => &[(None, BOTH), (Some("fullfp16"), &[Half])],
            Self::RiscV64 | Self::RiscV32 => {
                &[(Some("f"), &[Float]), (Some("d"), &[Double]), (Some("zfh"), &[Half])]
            }
            Self::Thumb | Self::Device | Self::Other => &[],
        }
    }

    /// Whether a target with the features for which `has` holds fuses this format.
    pub fn fuses(self, format: Format, has: impl Fn(&str) -> bool) -> bool {
        let mut rows = self.fusing_features().iter();
        rows.any(|(feature, formats)| formats.contains(&format) && feature.is_none_or(&has))
    }
}
