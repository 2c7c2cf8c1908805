//! Per-function target and optimization options.

use crate::pipeline::Pass;

pub const START: &[Pass] = &[];
pub const AFTER_MARKED: &[Pass] = &[];
pub const EARLY: &[Pass] = &[];
pub const LAST: &[Pass] = &[];
pub const BY_NAME: &[Pass] = &[];
