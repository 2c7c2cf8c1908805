//! Builtin packs and OpenCL C kernels.

use crate::pipeline::Pass;

pub const START: &[Pass] = &[];
pub const EARLY: &[Pass] = &[];
pub const LAST: &[Pass] = &[];
pub const BY_NAME: &[Pass] = &[];
