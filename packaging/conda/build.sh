#!/usr/bin/env bash
set -euo pipefail

export TAILOR_LLVM_PREFIX=$BUILD_PREFIX
# This clang links against the environment's sysroot, which sets the oldest glibc.
triple=$(rustc --print host-tuple | tr a-z- A-Z_)
export CC=clang "CARGO_TARGET_${triple}_LINKER=clang"
cargo build --locked --release -p tailor-cc
scripts/install-files "$CARGO_TARGET_DIR/release" "$PREFIX" zsh/site-functions
