//! What per-function options need of LLVM.
