//! What a function's body holds, OpenMP regions included and lambdas not.

use tailor_llvm::ffi::Str;

use super::lists::Each;
use super::{Function, Place};

/// `clang::Stmt`.
enum RawStatement {}

#[repr(C)]
pub struct Extent {
    pub begin: Place,
    pub end: Place,
}

#[repr(C)]
pub struct Survey {
    pub has_loop_pragma: bool,
    pub has_float_pragma: bool,
    pub has_complex_product: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
#[allow(dead_code, reason = "C++ makes these")]
pub enum UseKind {
    /// Of a builtin, or of a function that this file defines.
    Call,
    OpaqueCall,
    Construction,
    Assembly,
}

/// A statement that may ask something of the function's target.
#[repr(C)]
pub struct Use {
    pub kind: UseKind,
    callee: Function,
    /// The widest vector among its operands and its result.
    pub vector_bits: u64,
    pub place: Place,
    slot: *mut *mut RawStatement,
}

unsafe extern "C" {
    fn tailor_body_extent(function: Function) -> Extent;
    fn tailor_body_survey(function: Function) -> Survey;
    fn tailor_body_uses(function: Function, visit: Each<Use>);
    fn tailor_body_mark(callee: Function, slot: *mut *mut RawStatement, symbol: Str);
}

impl Function {
    pub fn body_extent(self) -> Extent {
        unsafe { tailor_body_extent(self) }
    }

    pub fn survey(self) -> Survey {
        unsafe { tailor_body_survey(self) }
    }

    /// Visits each use, inner ones first.
    pub fn for_each_use(self, mut visit: impl FnMut(&Use)) {
        unsafe { tailor_body_uses(self, Each::new(&mut |found| visit(&found))) }
    }
}

impl Use {
    pub fn callee(&self) -> Option<Function> {
        self.callee.present()
    }

    /// Puts a call of a marker before this call.
    pub fn precede_with(&self, symbol: &str) {
        let callee = self.callee().expect("only a direct call is marked");
        unsafe { tailor_body_mark(callee, self.slot, Str::new(symbol)) }
    }
}
