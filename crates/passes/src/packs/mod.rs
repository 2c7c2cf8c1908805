//! Builtin packs and OpenCL C kernels.

use crate::pipeline::Pass;
use crate::{contraction, machine};

pub const START: &[Pass] = &[machine::LIFT];
pub const EARLY: &[Pass] = &[contraction::PIN];
pub const LAST: &[Pass] = &[machine::PLAIN_CALLS];
pub const BY_NAME: &[Pass] = &[];
