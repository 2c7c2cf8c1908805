//! Start-up and exit functions that not every level has. Each must run at exactly its levels.
//!
//! One that every level has needs nothing here: it is in the baseline's list, so its address is
//! taken, and it becomes a dispatcher like any other such function.

use tailor_llvm::{Builder, Function, Global};
use tailor_model::target::Target;

use super::Linked;
use super::agreement::Agreement;
use crate::arch::Machine;
use crate::ir::{self, Facts, names};
use crate::pass::Context;

/// LLVM's lists, and whether each runs at exit.
const LISTS: [(&str, bool); 2] = [("llvm.global_ctors", false), ("llvm.global_dtors", true)];

struct Structor<'m> {
    /// The function in the module's list.
    entry: Function<'m>,
    /// The name by which the levels know it, if the baseline lacks it.
    name: Option<String>,
    /// Whether it initializes a variable that later levels share, and so must run for them too.
    is_keyed: bool,
    /// The levels that have it, each with its function unless that is a version already.
    levels: Vec<(String, Option<Function<'m>>)>,
}

pub struct Structors<'m>(Vec<Structor<'m>>);

/// A new function that calls `callee`, or does nothing.
fn wrapper<'m>(cx: &Context<'_, 'm>, callee: Option<Function<'m>>) -> Function<'m> {
    let wrapper = cx.module.add_function(names::STRUCTOR.text, cx.module.void().function(&[]));
    wrapper.make_local();
    wrapper.add_fact(names::SETTLED);
    let builder = Builder::at_end(wrapper.add_block());
    if let Some(callee) = callee {
        builder.call_value(wrapper.signature(), callee.into(), &[]);
    }
    builder.ret(None);
    wrapper
}

impl<'m> Structors<'m> {
    /// The baseline's, as far as nothing but the list uses them.
    pub fn of(cx: &Context<'_, 'm>) -> Self {
        let all = LISTS.into_iter().flat_map(|(name, _)| ir::structors(cx.module.variable(name)));
        let is_only_listed = |function: Function| {
            function.is_local()
                && function.users().len() == 1
                && function.signature() == cx.module.void().function(&[])
        };
        let own =
            all.filter(|&(_, function, variable)| variable.is_none() && is_only_listed(function));
        Self(
            own.map(|(_, entry, _)| Structor {
                entry,
                name: None,
                is_keyed: false,
                levels: Vec::new(),
            })
            .collect(),
        )
    }

    /// Takes in a level's lists, and deletes them.
    pub fn take(&mut self, cx: &Context<'_, 'm>, level: &Linked, agreement: &Agreement<'m>) {
        for (list, at_exit) in LISTS {
            let list = level.copy(cx, list);
            for (priority, function, variable) in ir::structors(list) {
                if let Some(original) = agreement.originals.get(&function) {
                    let known = self.0.iter_mut().filter(|known| *known.entry == *original);
                    known.for_each(|known| known.levels.push((level.target.name.clone(), None)));
                } else if !variable
                    .is_some_and(|variable| agreement.originals.contains_key(&variable))
                {
                    let name = variable
                        .unwrap_or(*function)
                        .name()
                        .replace(&Linked::tag(&level.target), "");
                    let index = self
                        .0
                        .iter()
                        .position(|known| known.name.as_ref() == Some(&name))
                        .unwrap_or_else(|| {
                            let entry = wrapper(cx, None);
                            entry.register_structor(at_exit, priority);
                            self.0.push(Structor {
                                entry,
                                name: Some(name),
                                is_keyed: variable.is_some(),
                                levels: Vec::new(),
                            });
                            self.0.len() - 1
                        });
                    self.0[index]
                        .levels
                        .push((level.target.name.clone(), Some(wrapper(cx, Some(function)))));
                }
            }
            list.map(Global::erase_if_unused);
        }
    }

    /// The versions that are still missing: an entry, a body and its target for each.
    pub fn versions<'l>(
        &self,
        cx: &Context<'_, 'm>,
        machine: &Machine,
        levels: &'l [Linked],
    ) -> Vec<(Function<'m>, Function<'m>, &'l Target)> {
        let mut versions = Vec::new();
        for (structor, Linked { target, .. }) in
            self.0.iter().flat_map(|structor| levels.iter().map(move |level| (structor, level)))
        {
            let body = match structor.levels.iter().find(|(name, _)| *name == target.name) {
                Some(&(_, body)) => body,
                None => (!structor.is_keyed).then(|| wrapper(cx, None)),
            };
            if let Some(body) = body {
                machine.retarget(body, target);
                versions.push((structor.entry, body, target));
            }
        }
        versions
    }
}
