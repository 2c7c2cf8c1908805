//! Functions and their blocks.

use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Global, Inst, Type, UNNAMED, Value, handle, value_kind};

unsafe extern "C" {
    fn tailor_clone_function(function: LLVMValueRef) -> LLVMValueRef;
    fn tailor_move_body(function: LLVMValueRef) -> LLVMValueRef;
    fn tailor_locate_at_start_of(function: LLVMValueRef, other: LLVMValueRef);
    fn tailor_drop_entry_data(function: LLVMValueRef);
    fn tailor_move_function_after(function: LLVMValueRef, previous: LLVMValueRef);
    fn tailor_has_address_taken_block(function: LLVMValueRef) -> bool;
    fn tailor_entry_count(function: LLVMValueRef, count: &mut u64) -> bool;
    fn tailor_replace_phi_predecessor(
        block: LLVMBasicBlockRef,
        old: LLVMBasicBlockRef,
        new: LLVMBasicBlockRef,
    );
    fn tailor_remove_dead_blocks(function: LLVMValueRef);
}

/// One of LLVM's calling conventions, by its number in `llvm/IR/CallingConv.h`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CallingConvention(pub u32);

impl CallingConvention {
    pub const C: Self = Self(0);
    pub const FAST: Self = Self(8);
    pub const COLD: Self = Self(9);
    pub const PRESERVE_MOST: Self = Self(14);
    pub const PRESERVE_ALL: Self = Self(15);
    pub const PRESERVE_NONE: Self = Self(21);
    pub const X86_64_SYSV: Self = Self(78);
    pub const WIN64: Self = Self(79);
}

value_kind!(Function: Global);

impl<'m> Function<'m> {
    pub fn signature(self) -> Type<'m> {
        self.value_type()
    }

    pub fn return_type(self) -> Type<'m> {
        Type::new(unsafe { LLVMGetReturnType(self.signature().0) })
    }

    pub fn parameters(self) -> Vec<Value<'m>> {
        let size = unsafe { LLVMCountParams(self.0) };
        (0..size).map(|index| Value::new(unsafe { LLVMGetParam(self.0, index) })).collect()
    }

    pub fn is_intrinsic(self) -> bool {
        unsafe { LLVMGetIntrinsicID(self.0) != 0 }
    }

    /// An intrinsic's name without its type suffixes, such as `llvm.ctpop`.
    pub fn intrinsic_name(self) -> Option<&'static str> {
        let id = unsafe { LLVMGetIntrinsicID(self.0) };
        let name = |size: &mut usize| unsafe { LLVMIntrinsicGetName(id, size) };
        (id != 0).then(|| std::str::from_utf8(crate::text::Str::returned_by(name).bytes()).ok())?
    }

    pub fn calling_convention(self) -> CallingConvention {
        CallingConvention(unsafe { LLVMGetFunctionCallConv(self.0) })
    }

    pub fn set_calling_convention(self, convention: CallingConvention) {
        unsafe { LLVMSetFunctionCallConv(self.0, convention.0) }
    }

    /// How often the profile saw this function called, if there is a profile.
    pub fn entry_count(self) -> Option<u64> {
        let mut count = 0;
        unsafe { tailor_entry_count(self.0, &mut count) }.then_some(count)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        let first = Block::nullable(unsafe { LLVMGetFirstBasicBlock(self.0) });
        successors(first, |block| Block::nullable(unsafe { LLVMGetNextBasicBlock(block.0) }))
    }

    /// Every instruction. The loop may erase the one it is at, but not the one after.
    pub fn insts(self) -> impl Iterator<Item = Inst<'m>> {
        self.blocks().flat_map(Block::insts)
    }

    /// Every call and invoke in this function.
    pub fn calls(self) -> impl Iterator<Item = Inst<'m>> {
        self.insts().filter(|inst| inst.is_call())
    }

    /// Every direct call and invoke of this function.
    pub fn call_sites(self) -> Vec<Inst<'m>> {
        let mut sites: Vec<_> = self.users().into_iter().filter_map(Value::as_inst).collect();
        sites.retain(|inst| inst.callee() == Some(self));
        sites.dedup();
        sites
    }

    pub fn add_block(self) -> Block<'m> {
        Block::new(unsafe {
            LLVMAppendBasicBlockInContext(self.module().context(), self.0, UNNAMED)
        })
    }

    pub fn has_address_taken_block(self) -> bool {
        unsafe { tailor_has_address_taken_block(self.0) }
    }

    /// A copy of this definition with its own debug info, in no comdat.
    pub fn duplicate(self) -> Self {
        assert!(!self.is_declaration(), "only a definition can be copied");
        Self::new(unsafe { tailor_clone_function(self.0) })
    }

    /// Moves the body and debug info to a new, unnamed function, and leaves this one empty.
    pub fn move_body(self) -> Self {
        Self::new(unsafe { tailor_move_body(self.0) })
    }

    /// Gives all of this function the source name and first line of another, if that has any.
    pub fn locate_at_start_of(self, other: Self) {
        unsafe { tailor_locate_at_start_of(self.0, other.0) }
    }

    /// Drops the prefix and prologue data.
    pub fn drop_entry_data(self) {
        unsafe { tailor_drop_entry_data(self.0) }
    }

    /// Sets the function's place in the module, and so in the object file.
    pub fn move_after(self, previous: Self) {
        unsafe { tailor_move_function_after(self.0, previous.0) }
    }

    /// Folds branches on constants, and deletes the blocks that nothing reaches.
    pub fn remove_dead_blocks(self) {
        unsafe { tailor_remove_dead_blocks(self.0) }
    }
}

handle!(Block(LLVMBasicBlockRef));

impl<'m> Block<'m> {
    pub fn function(self) -> Function<'m> {
        Function::new(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    /// Every instruction. The loop may erase the one it is at, but not the one after.
    pub fn insts(self) -> impl Iterator<Item = Inst<'m>> {
        successors(Inst::nullable(unsafe { LLVMGetFirstInstruction(self.0) }), |inst| inst.next())
    }

    pub fn terminator(self) -> Option<Inst<'m>> {
        Inst::nullable(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    pub fn successors(self) -> Vec<Self> {
        let Some(end) = self.terminator() else { return Vec::new() };
        let size = unsafe { LLVMGetNumSuccessors(end.0) };
        (0..size).map(|index| Self::new(unsafe { LLVMGetSuccessor(end.0, index) })).collect()
    }

    /// Makes this block's phis take from `new` what they took from `old`.
    pub fn replace_phi_predecessor(self, old: Self, new: Self) {
        unsafe { tailor_replace_phi_predecessor(self.0, old.0, new.0) }
    }

    /// The blocks that branch here, once for each edge.
    pub fn predecessors(self) -> Vec<Self> {
        let users = Value::new(unsafe { LLVMBasicBlockAsValue(self.0) }).users();
        users.into_iter().filter_map(Value::as_inst).map(Inst::block).collect()
    }
}
