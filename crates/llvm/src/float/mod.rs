//! Floating-point constants, flags and operations.
