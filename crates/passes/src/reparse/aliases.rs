//! The aliases that other files see, such as a constructor's second name.

use std::collections::{HashMap, HashSet};

use tailor_llvm::Global;

use super::entries::Run;
use super::forms::Forms;
use super::refuse;
use crate::ir;

/// Adds those that the baseline lacks, and a name for each layout.
pub fn add<'m>(all: &Forms<'_, 'm>, runs: &[Run<'_, 'm>]) {
    let module = all.cx.module;
    let members = runs.iter().flat_map(|run| run.forms.iter().map(move |form| (form.value, run)));
    let (run_of, mut refused): (HashMap<_, _>, _) = (members.collect(), HashSet::new());
    for (level, plain, behind) in &all.aliases {
        let own = module.symbol(plain).filter(|own| own.is_alias());
        if let Some((own, first)) = own.zip(all.layouts.name(plain, 0)) {
            own.set_name(&first);
            own.hide();
        }
        let Some(run) = run_of.get(behind) else { continue };
        let (head, tagged) = (run.forms[0].value, all.layouts.name(plain, *level));
        let name = tagged.as_ref().unwrap_or(plain);
        let is_honoured = match module.symbol(name) {
            // Clang makes a function of a constructor or destructor where it cannot make an alias.
            Some(known) if !known.is_alias() => {
                ir::is_emitted(known) && known.has_unnamed_address()
            }
            Some(known) => leads_to(known, head) || known.has_unnamed_address(),
            None if run.is_shared && ir::is_emitted(head) => {
                let alias = head.add_alias(name);
                tagged.as_ref().inspect(|_| alias.hide());
                true
            }
            None => false,
        };
        if !is_honoured && refused.insert(plain) {
            let target = &all.target(*level).name;
            refuse(
                all.cx,
                plain,
                head,
                &format!("is an alias of '{}' only at {target}", run.symbol.name),
            );
        }
    }
}

fn leads_to<'m>(alias: Global<'m>, symbol: Global<'m>) -> bool {
    let next = alias.module().base_and_offset(alias.operand(0)).0.as_global();
    next.is_some_and(|next| next == symbol || (next.is_alias() && leads_to(next, symbol)))
}
