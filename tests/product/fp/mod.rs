//! Floating-point environments.
