//! Floating-point environments.

use crate::pipeline::{FunctionPass, Pass};

pub const START: &[Pass] = &[];
pub const AFTER_INLINING: &[FunctionPass] = &[];
pub const PEEPHOLE: &[FunctionPass] = &[];
pub const EARLY: &[Pass] = &[];
pub const VECTORIZER_START: &[FunctionPass] = &[];
pub const LAST: &[Pass] = &[];
pub const BY_NAME: &[Pass] = &[];
