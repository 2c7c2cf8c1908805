//! Lets a function that is marked for cloning hold intrinsics which only some clones can run.
//!
//! Clang compiles the body for every feature that it uses. A marker before each such call tells
//! the passes what the call needs; they narrow the target again, and check the markers that a
//! clone still reaches once its queries are folded.

use std::iter::successors;

use tailor_model::arch::Isa;
use tailor_model::function_options::requirement;
use tailor_model::function_options::target::{NameKind, Names};
use tailor_model::ir::{Need, names};

use super::lists;
use crate::clang::{File, Function, UseKind};

pub fn admit(file: File, function: Function) {
    let is_marked = |at: &Function| names::MARKS.into_iter().any(|mark| at.fact(mark).is_some());
    let Some(marked) = successors(Some(function), |at| at.enclosing()).find(is_marked) else {
        return;
    };
    let isa = file.platform().triple.isa;
    let is_served = isa.is_x86() || isa.is_riscv() || isa == Isa::AArch64;
    if !is_served || function.fact(names::GUARDED).is_some() {
        return;
    }

    let (own, mut used) = (file.features(Some(function)), Vec::new());
    function.for_each_use(|call| {
        let Some(callee) = call.callee().filter(|_| call.kind != UseKind::Construction) else {
            return;
        };
        let requirement = callee.requirement();
        if requirement::is_met(&requirement, |name| own.has(name)) {
            return;
        }
        for name in requirement
            .split([',', '|', '(', ')'])
            .filter(|name| !name.is_empty() && !own.has(name))
        {
            // On AArch64, clang's own check knows only the names for `target_version`.
            let flag = [if isa.is_x86() { "" } else { "+" }, name].concat();
            if (isa == Isa::AArch64 || file.knows(NameKind::Feature, name)) && !used.contains(&flag)
            {
                used.push(flag);
            }
        }
        let at = file
            .locate(call.place)
            .map(|at| format!(" at {}:{}:{}", at.path.text(), at.line, at.column));
        let description = format!("'{}'{}", callee.name(), at.unwrap_or_default());
        call.precede_with(&names::NEEDS.symbol(&Need { requirement, description }));
    });
    if used.is_empty() {
        return;
    }
    function.record(names::GUARDED, &own.spell());
    lists::extend_target(file, function, "", &used.join(","));
    if marked != function {
        function.record(names::MARKED_LAMBDA, &());
        function.inherit(names::CLONE, marked);
        function.inherit(names::TARGET_CLONES, marked);
    }
}
