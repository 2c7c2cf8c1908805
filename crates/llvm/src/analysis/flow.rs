//! How often control takes each edge.

use llvm_sys::prelude::*;

use crate::ir::{Block, Function};

unsafe extern "C" {
    fn tailor_flow_frequencies(function: LLVMValueRef, out: *mut f64);
}

/// How often a block, and each edge out of it, runs for each call of the function.
pub struct BlockFlow<'m> {
    pub block: Block<'m>,
    pub frequency: f64,
    pub edges: Vec<(Block<'m>, f64)>,
}

impl<'m> Function<'m> {
    /// The flow through each block, in the order of `blocks`, by profile or by estimate.
    pub fn flow(self) -> Vec<BlockFlow<'m>> {
        assert!(!self.is_declaration(), "only a definition has control flow");
        let mut numbers = vec![0.0; self.blocks().map(|block| 1 + block.successors().len()).sum()];
        // SAFETY: `numbers` has room for every block and edge.
        unsafe { tailor_flow_frequencies(self.0, numbers.as_mut_ptr()) };
        let mut numbers = numbers.into_iter();
        let flow = |block: Block<'m>| BlockFlow {
            block,
            frequency: numbers.next().unwrap_or_default(),
            edges: block.successors().into_iter().zip(&mut numbers).collect(),
        };
        self.blocks().map(flow).collect()
    }
}
