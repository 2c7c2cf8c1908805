//! How often control takes each edge, and placing code on edges.

use llvm_sys::core::LLVMGetIncomingBlock;
use llvm_sys::prelude::*;

use crate::{Block, Function, Inst, Opcode, count};

unsafe extern "C" {
    fn tailor_flow_frequencies(function: LLVMValueRef, out: *mut f64);
    fn tailor_insert_block_on_edge(from: LLVMBasicBlockRef, index: u32) -> LLVMBasicBlockRef;
    fn tailor_copy_attachments(to: LLVMValueRef, from: LLVMValueRef);
    fn tailor_move_before(moved: LLVMValueRef, next: LLVMValueRef);
    fn tailor_first_insertion_point(block: LLVMBasicBlockRef) -> LLVMValueRef;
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

impl<'m> Block<'m> {
    /// The first instruction that others may precede: it follows the phis, a landing pad and the entry's allocas.
    pub fn first_insertion_point(self) -> Option<Inst<'m>> {
        Inst::nullable(unsafe { tailor_first_insertion_point(self.0) })
    }

    /// Whether `insert_block_on_edge` works for the edges out of this block.
    pub fn has_plain_edges(self) -> bool {
        self.terminator()
            .is_some_and(|end| matches!(end.opcode(), Opcode::LLVMBr | Opcode::LLVMSwitch))
    }

    /// Puts a new block on the edge to the successor of this index.
    pub fn insert_block_on_edge(self, index: usize) -> Self {
        assert!(self.has_plain_edges() && index < self.successors().len());
        Self::new(unsafe { tailor_insert_block_on_edge(self.0, count(index)) })
    }
}

impl<'m> Inst<'m> {
    /// The block that each operand of a phi comes from.
    pub fn incoming_blocks(self) -> Vec<Block<'m>> {
        assert_eq!(self.opcode(), Opcode::LLVMPHI);
        (0..count(self.operand_count()))
            .map(|index| Block::new(unsafe { LLVMGetIncomingBlock(self.0, index) }))
            .collect()
    }

    /// Gives this instruction all the metadata of another.
    pub fn copy_attachments(self, from: Self) {
        unsafe { tailor_copy_attachments(self.0, from.0) }
    }

    pub fn move_before(self, next: Self) {
        unsafe { tailor_move_before(self.0, next.0) }
    }
}
