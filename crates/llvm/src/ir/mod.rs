//! The IR itself.

mod attribute;
mod block;
mod builder;
mod call;
mod constant;
mod debug_info;
mod diagnostic;
mod function;
mod global;
mod inst;
mod intrinsic;
mod memory_effects;
mod metadata;
mod module;
mod types;
mod value;

pub use attribute::{Attribute, Attributes, Slot};
pub use block::Block;
pub use builder::Builder;
pub use call::CallingConvention;
pub use diagnostic::Severity;
pub use function::Function;
pub use global::Global;
pub use inst::Inst;
pub use intrinsic::is_intrinsic;
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMIntPredicate as IntPredicate, LLVMLinkage as Linkage,
    LLVMOpcode as Opcode, LLVMRealPredicate as RealPredicate, LLVMTailCallKind as TailKind,
    LLVMTypeKind as TypeKind,
};
pub use memory_effects::HiddenAccess;
pub use metadata::Metadata;
pub use module::{Module, ProfileSummary};
pub use types::Type;
pub use value::Value;
