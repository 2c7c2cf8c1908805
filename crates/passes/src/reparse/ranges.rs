//! Notes on each function the levels at which it never runs, so that it gets no clones for them
//! and calls the right versions directly.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Global, Linkage};
use tailor_model::symbols;

use super::entries::{Entry, Run};
use super::forms::Forms;
use super::refuse;
use crate::ir::{self, Facts, names};

pub fn bound<'m>(all: &Forms<'_, 'm>, runs: &[Run<'_, 'm>]) {
    let strays = strays(all, runs);
    for run in runs {
        for (index, form) in run.forms.iter().enumerate() {
            let next = run.forms.get(index + 1).filter(|_| run.entry == Entry::Dispatcher);
            let end = next.map_or(form.last + 1, |next| next.first);
            let function = form.value.as_function().filter(|it| ir::is_emitted(**it));
            if let Some(function) =
                function.filter(|it| end <= all.targets.len() && !strays.contains(&**it))
            {
                let above = all.targets[end - 1..].iter().map(|target| target.name.clone());
                function.set_fact(names::REPLACED_AT, &above.collect());
            }
        }
    }
}

/// The forms that may run above their levels: those that other files can reach though a higher
/// level lacks them or cannot take over, and all that they reach without a dispatcher.
fn strays<'m>(all: &Forms<'_, 'm>, runs: &[Run<'_, 'm>]) -> HashSet<Global<'m>> {
    let lists = all
        .cx
        .module
        .variables()
        .into_iter()
        .filter(|it| it.linkage() == Linkage::LLVMAppendingLinkage);
    let listed: HashSet<_> = lists.flat_map(Global::references).collect();
    let mut dispatched = HashMap::new();
    let mut open = Vec::new();
    for run in runs {
        let (head, tail) = (run.forms[0], run.forms[run.forms.len() - 1]);
        let layout = |level| all.layouts.number(&run.symbol.name, level);
        let is_reached = run.is_shared || listed.contains(&head.value);
        let ends_early =
            tail.last < all.targets.len() && layout(tail.last) == layout(tail.last + 1);
        if run.entry == Entry::Dispatcher {
            dispatched.extend(run.forms.iter().map(|form| (form.value, tail.value)));
        }
        if matches!(run.entry, Entry::First(Some(_))) {
            open.push((head.value, &run.symbol.name));
        } else if is_reached && ends_early {
            open.push((tail.value, &run.symbol.name));
        }
    }
    let mut found: HashSet<_> = open.iter().map(|&(value, _)| value).collect();
    while let Some((value, root)) = open.pop() {
        for next in value.references() {
            let next = dispatched.get(&next).copied().unwrap_or(next);
            let Some((symbol, form)) = all.place(next) else { continue };
            let symbol = &all.symbols[symbol];
            if symbol.forms[form].last == all.targets.len() || !found.insert(next) {
                continue;
            }
            if next.is_variable()
                && !next.is_constant_variable()
                && next.is_local()
                && form + 1 < symbol.forms.len()
            {
                let fault = format!(
                    "differs by level, but '{}' may use a lower level's on any CPU",
                    symbols::signature(root)
                );
                refuse(all.cx, &symbol.name, next, &fault);
            }
            open.push((next, root));
        }
    }
    found
}
