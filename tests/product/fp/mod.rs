//! Floating-point environments.

mod differential;
mod matrix;
mod operations;
mod random;
mod source;
