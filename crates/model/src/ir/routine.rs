//! The code behind a correctly rounded function.

use super::Spelled;
use crate::fp::Format;
use crate::fp::elementary::{Elementary, read_symbol};

/// Spelled as `expf_8_fused`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routine {
    pub function: Elementary,
    pub format: Format,
    pub lanes: u32,
    /// Its caller knows the CPU to have a fused multiply-add, which the architecture's oldest lack.
    pub is_fused: bool,
    /// Its caller may read the status flags.
    pub is_strict: bool,
}

impl Routine {
    /// What a fused routine of so many bits needs of an x86-64 CPU.
    pub fn features(bits: u32) -> &'static [&'static str] {
        match bits {
            ..512 => &["avx2", "fma"],
            _ => &["avx2", "fma", "avx512f", "avx512bw", "avx512dq", "avx512vl"],
        }
    }

    /// How the name starts of a section that holds a fused routine, which only a CPU that can will run.
    pub const FUSED_SECTIONS: &str = "fused_libm_";

    pub fn bits(self) -> u32 {
        self.lanes * self.format.bits()
    }
}

const STRICT: &str = "_strict";
const FUSED: &str = "_fused";

impl Spelled for Routine {
    fn read(text: &str) -> Result<Self, String> {
        let read = || {
            let (symbol, lanes) =
                text.trim_end_matches(FUSED).trim_end_matches(STRICT).split_once('_')?;
            let (name, format) = read_symbol(symbol)?;
            let (function, is_fused) = (Elementary::named(name)?, text.ends_with(FUSED));
            Some(Self {
                function,
                format,
                lanes: lanes.parse().ok()?,
                is_fused,
                is_strict: text.contains(STRICT),
            })
        };
        read().ok_or_else(|| format!("'{text}' is no routine"))
    }

    fn spell(&self) -> String {
        let fused = if self.is_fused { FUSED } else { "" };
        let strict = if self.is_strict { STRICT } else { "" };
        format!("{}_{}{strict}{fused}", self.function.symbol(self.format), self.lanes)
    }
}
