//! Floating-point environments.

mod differential;
mod matrix;
mod mixed_loops;
mod operations;
mod random;
mod source;
