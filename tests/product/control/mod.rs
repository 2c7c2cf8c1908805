//! Per-function target and optimization options, and CPU queries.
