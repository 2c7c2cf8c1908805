//! Floating-point environments.

mod differential;
mod operations;
mod source;
