//! Builtin packs, OpenCL C, and the other architectures.
