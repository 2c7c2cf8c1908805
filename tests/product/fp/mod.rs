//! Floating-point environments.

mod differential;
mod source;
