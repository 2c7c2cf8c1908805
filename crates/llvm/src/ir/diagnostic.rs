//! Errors, warnings and remarks, shown by whichever tool runs the pass.

use llvm_sys::prelude::*;

use super::{Function, Inst, Module};
use crate::ffi::Str;

unsafe extern "C" {
    fn tailor_diagnose(place: LLVMValueRef, kind: Severity, message: Str);
    fn tailor_mute(context: LLVMContextRef);
    fn tailor_unmute(context: LLVMContextRef);
    fn tailor_module_error(context: LLVMContextRef, message: Str);
    fn tailor_wants_remarks(context: LLVMContextRef, kind: Severity) -> bool;
    fn tailor_redirect_loop_warnings(context: LLVMContextRef, attribute: Str);
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Severity {
    /// The tool will fail. Clang still runs the remaining passes, so the IR must stay valid.
    Error,
    Warning,
    /// A remark for `-Rpass=tailor`.
    Passed,
    /// A remark for `-Rpass-missed=tailor`.
    Missed,
}

impl Function<'_> {
    /// Reports at the function's line. Without debug info, clang finds it by the symbol's name.
    pub fn report(self, kind: Severity, message: &str) {
        unsafe { tailor_diagnose(self.0, kind, Str::new(message)) }
    }
}

impl Inst<'_> {
    /// Reports at the instruction's line, or else at its function's.
    pub fn report(self, kind: Severity, message: &str) {
        unsafe { tailor_diagnose(self.0, kind, Str::new(message)) }
    }
}

impl Module<'_> {
    /// Does some work whose errors, warnings and remarks nobody is to see.
    pub fn quietly<T>(self, work: impl FnOnce() -> T) -> T {
        unsafe { tailor_mute(self.context()) };
        let result = work();
        // SAFETY: the handler is still the one that `tailor_mute` set.
        unsafe { tailor_unmute(self.context()) };
        result
    }

    /// Reports an error that has no place in the source.
    pub fn error(self, message: &str) {
        unsafe { tailor_module_error(self.context(), Str::new(message)) }
    }

    /// From now on, a warning that a loop's pragma failed in a function with this attribute is
    /// reported for the function that the attribute names, or not at all if it names none.
    pub fn redirect_loop_warnings(self, attribute: &str) {
        unsafe { tailor_redirect_loop_warnings(self.context(), Str::new(attribute)) }
    }

    /// Whether anyone reads remarks of this kind.
    pub fn wants_remarks(self, kind: Severity) -> bool {
        unsafe { tailor_wants_remarks(self.context(), kind) }
    }
}
