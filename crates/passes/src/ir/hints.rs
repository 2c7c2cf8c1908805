//! The hints in a loop's `llvm.loop` metadata.

use tailor_llvm::{Inst, Metadata, Module};

/// How every hint for the vectorizer starts, and every hint for the unroller.
pub const VECTORIZE: &str = "llvm.loop.vectorize.";
pub const UNROLL: &str = "llvm.loop.unroll.";

pub const ENABLE: &str = "llvm.loop.vectorize.enable";
pub const WIDTH: &str = "llvm.loop.vectorize.width";
pub const SCALABLE: &str = "llvm.loop.vectorize.scalable.enable";
pub const PREDICATE: &str = "llvm.loop.vectorize.predicate.enable";
pub const INTERLEAVE: &str = "llvm.loop.interleave.count";
pub const IS_VECTORIZED: &str = "llvm.loop.isvectorized";
pub const NO_UNROLL: &str = "llvm.loop.unroll.disable";
pub const UNROLL_COUNT: &str = "llvm.loop.unroll.count";
pub const PARALLEL: &str = "llvm.loop.parallel_accesses";
pub const MUST_PROGRESS: &str = "llvm.loop.mustprogress";

pub fn bare<'m>(module: Module<'m>, name: &str) -> Metadata<'m> {
    module.metadata_node(&[module.metadata_text(name)])
}

pub fn with_value<'m>(module: Module<'m>, name: &str, value: u64) -> Metadata<'m> {
    let ty = module.int(if name.ends_with(".enable") { 1 } else { 32 });
    module.metadata_node(&[module.metadata_text(name), ty.constant(value).into()])
}

/// The hints of a loop that is neither to be vectorized nor unrolled.
pub fn as_it_is(module: Module<'_>) -> [Metadata<'_>; 2] {
    [bare(module, NO_UNROLL), with_value(module, IS_VECTORIZED, 1)]
}

/// Gives hints to the loop that a branch goes back in.
pub fn set<'m>(back: Inst<'m>, hints: &[Metadata<'m>]) {
    back.set_metadata("llvm.loop", Some(back.function().module().loop_metadata(hints)));
}

/// A source location among the hints has no name.
pub fn name(hint: Metadata) -> Option<String> {
    hint.operands().first()?.as_text()
}

/// Whether the name of any hint starts so.
pub fn has(hints: &[Metadata], start: &str) -> bool {
    hints.iter().filter_map(|&hint| name(hint)).any(|name| name.starts_with(start))
}

pub fn value(hints: &[Metadata], wanted: &str) -> Option<u64> {
    let hint = hints.iter().find(|&&hint| name(hint).as_deref() == Some(wanted))?;
    hint.operands().get(1)?.as_value()?.as_u64()
}

pub fn remove(hints: &mut Vec<Metadata>, unwanted: &[&str]) {
    hints.retain(|&hint| name(hint).is_none_or(|name| !unwanted.contains(&name.as_str())));
}
