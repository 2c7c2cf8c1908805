//! Floating-point environments.

mod differential;
