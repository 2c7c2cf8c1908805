//! Sets and clears fast-math flags.

use tailor_model::fp::FlagEdit;

use super::carrier;
use super::operation::{Emitter, Operation, replace};
use crate::ir::float::{flags_of, set_flags};
use crate::pass::{Context, Pass, When};

pub const PASS: Pass = Pass {
    name: "tailor-fast-math",
    about: "Set or clear fast-math flags: <nnan;no-reassoc;function=NAME>",
    when: When::Always,
    run: |cx| edit(cx).unwrap_or_else(|fault| cx.module.error(&format!("{}: {fault}", PASS.name))),
};

fn edit(cx: &Context) -> Result<(), String> {
    let edit: FlagEdit = cx.parameters.parse()?;
    let find = |name: &String| {
        let defined = cx.module.function(name).filter(|function| !function.is_declaration());
        defined.ok_or_else(|| format!("the module defines no function `{name}`"))
    };
    let named = edit.functions.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    for function in if named.is_empty() { cx.module.definitions() } else { named } {
        for inst in function.insts().collect::<Vec<_>>() {
            if let Some(operation) = carrier::read(inst) {
                let edited = Operation { flags: edit.apply(operation.flags), ..operation };
                replace(inst, Emitter::before(inst).carrier(&edited));
            } else {
                set_flags(inst, edit.apply(flags_of(inst)));
            }
        }
    }
    Ok(())
}
