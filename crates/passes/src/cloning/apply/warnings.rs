//! Has a loop's failed pragma warn as it does in clang: once, and where the source can silence it.
//! Clang finds the place by the function's symbol, and knows no version's.

use tailor_llvm::Function;
use tailor_llvm::pass::Phase;

use crate::family::Family;
use crate::ir::{Facts, names};
use crate::pass::Context;

pub fn report_once(cx: &Context, families: &[Family]) {
    // A linker's warning has no place, and fails no build.
    if matches!(cx.host.phase(), Phase::ThinLink | Phase::FullLink) {
        return;
    }
    let has_hints = |body: Function| {
        body.blocks()
            .any(|block| block.terminator().is_some_and(|end| end.metadata("llvm.loop").is_some()))
    };
    let loop_clones =
        cx.module.definitions().into_iter().filter(|at| at.has_fact(names::OUTRANKED_BY));
    let mut is_needed = false;
    for clone in loop_clones.filter(|&clone| has_hints(clone)) {
        clone.set_fact(names::WARNS_AS, &String::new());
        is_needed = true;
    }
    for family in families {
        for body in family.bodies().filter(|&body| body != family.entry && has_hints(body)) {
            let source = if body == family.fallback { family.entry.name() } else { String::new() };
            body.set_fact(names::WARNS_AS, &source);
            is_needed = true;
        }
    }
    if is_needed {
        cx.module.redirect_loop_warnings(names::WARNS_AS.text);
    }
}
