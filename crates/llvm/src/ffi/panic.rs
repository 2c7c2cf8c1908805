//! No panic crosses into C++.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Str;

unsafe extern "C" {
    fn tailor_fatal_error(message: Str) -> !;
}

/// Runs Rust on behalf of C++. The body of every function that C++ calls is a call of this.
///
/// After a panic the IR or the AST may be half rewritten, so nothing more may see it. The process
/// leaves as after LLVM's own fatal errors, which have the tool remove its unfinished outputs.
pub fn contain<T>(work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        unsafe { tailor_fatal_error(Str::new(&format!("internal error in tailor: {cause}"))) }
    })
}
