//! How often branches are taken and functions called, in LLVM's `prof` metadata.

use tailor_llvm::{Function, Inst};

const KIND: &str = "prof";

/// Gives a branch a weight for each of its successors.
pub fn set(branch: Inst, weights: impl IntoIterator<Item = u32>) {
    let module = branch.function().module();
    let weights = weights.into_iter().map(|weight| module.int(32).constant(weight.into()).into());
    let operands: Vec<_> =
        [module.metadata_text("branch_weights")].into_iter().chain(weights).collect();
    branch.set_metadata(KIND, Some(module.metadata_node(&operands)));
}

/// Whether a branch has weights from a profile, and not from a hint in the source or a guess.
pub fn are_counted(branch: Inst) -> bool {
    let operands = branch.metadata(KIND).map(|node| node.operands()).unwrap_or_default();
    branch.function().entry_count().is_some()
        && operands.get(1).is_some_and(|first| first.as_text().is_none())
}

pub fn set_entry_count(function: Function, count: u64) {
    let module = function.module();
    let operands =
        [module.metadata_text("function_entry_count"), module.int(64).constant(count).into()];
    function.set_metadata(KIND, Some(module.metadata_node(&operands)));
}
