//! What builtin packs need of LLVM.
