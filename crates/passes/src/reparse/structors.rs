//! Start-up and exit functions. Each level must run its own, in its own order.

use std::collections::{BTreeSet, HashSet};

use tailor_llvm::{Builder, Function, Global, Value};

use super::forms::Forms;
use super::refuse;
use crate::ir::{self, Facts, names};
use crate::pass::Context;

/// LLVM's lists, and whether each runs at exit.
const LISTS: [(&str, bool); 2] = [("llvm.global_ctors", false), ("llvm.global_dtors", true)];

/// A priority, a function, and the variable that it initializes if many files may define that.
type Structor<'m> = (u32, Function<'m>, Option<Global<'m>>);

/// A level's two lists.
pub type Listed<'m> = [Vec<Structor<'m>>; 2];

/// The lists of each level so far.
pub struct Structors<'m>(Vec<Listed<'m>>);

impl<'m> Structors<'m> {
    pub fn of_baseline(cx: &Context<'_, 'm>) -> Self {
        Self(vec![LISTS.map(|(name, _)| ir::structors(cx.module.variable(name)))])
    }

    /// Reads a level's lists, and deletes them.
    pub fn take_lists(copy_of: impl Fn(&str) -> Option<Global<'m>>) -> Listed<'m> {
        LISTS.map(|(name, _)| {
            let listed = ir::structors(copy_of(name));
            copy_of(name).map(Global::erase_if_unused);
            listed
        })
    }

    /// Pairs a level's functions, which often have no name, with those of the level below.
    pub fn likely_pairs(
        &self,
        listed: &Listed<'m>,
    ) -> impl Iterator<Item = (Global<'m>, Global<'m>)> {
        let lists = listed.iter().zip(self.0.last().into_iter().flatten());
        lists.flat_map(|(own, below)| own.iter().zip(below)).map(|(own, below)| (*own.1, *below.1))
    }

    pub fn add_level(
        &mut self,
        mut listed: Listed<'m>,
        resolve: impl Fn(Global<'m>) -> Global<'m>,
    ) {
        for (_, function, variable) in listed.iter_mut().flatten() {
            *variable = variable.map(&resolve);
            *function = resolve(**function).as_function().unwrap_or(*function);
        }
        self.0.push(listed);
    }

    /// Where the levels' lists differ, leaves one function for each priority, with a form for each sequence.
    pub fn arrange(&self, forms: &mut Forms<'_, 'm>, goes_to_link: bool) {
        for (which, (name, at_exit)) in LISTS.into_iter().enumerate() {
            let mut lists: Vec<_> = self.0.iter().map(|listed| listed[which].clone()).collect();
            keep_initializers(forms, &mut lists, goes_to_link);
            if lists.iter().all(|list| *list == lists[0]) {
                continue;
            }
            forms.cx.module.variable(name).map(Global::erase_if_unused);
            // The initializer of a variable that many files define has a guard, so it may run for each.
            let local = lists[0].iter().filter(|(_, function, _)| function.is_local());
            local.for_each(|(_, function, _)| function.set_comdat(None));
            let priorities: BTreeSet<_> = lists.iter().flatten().map(|it| it.0).collect();
            for priority in priorities {
                let sequence = |list: &Vec<Structor<'m>>| {
                    let mut all: Vec<_> =
                        list.iter().filter(|it| it.0 == priority).map(|it| it.1).collect();
                    if at_exit {
                        all.reverse();
                    }
                    all
                };
                let sequences: Vec<_> = lists.iter().map(sequence).collect();
                add_runner(forms, &sequences).register_structor(at_exit, priority);
            }
        }
    }
}

/// The linker may keep this file's copy of a variable, and then drops the other files' initializers.
/// So ours must run at the levels that have no use for it too.
fn keep_initializers<'m>(
    forms: &mut Forms<'_, 'm>,
    lists: &mut [Vec<Structor<'m>>],
    goes_to_link: bool,
) {
    let keys = |list: &[Structor<'m>]| list.iter().filter_map(|it| it.2).collect::<HashSet<_>>();
    for level in 1..lists.len() {
        let (below, own) = (keys(&lists[level - 1]), keys(&lists[level]));
        let is_lost =
            |it: &&Structor<'m>| it.2.is_some_and(|key| !key.is_local() && !own.contains(&key));
        let lost: Vec<_> = lists[level - 1].iter().filter(is_lost).copied().collect();
        forms.strays.extend(lost.iter().map(|it| *it.1));
        // Lower levels cannot run it. Other files' initializers stay, as the variable is in no group, but not under LTO.
        let is_new = |key: &Global<'m>| !key.is_local() && !below.contains(key);
        for key in lists[level].iter().filter_map(|it| it.2).filter(is_new) {
            let name = forms.place(key).map(|(symbol, _)| &forms.symbols[symbol].name);
            if let Some(name) = name.filter(|_| goes_to_link) {
                let target = &forms.target(level).name;
                refuse(
                    forms.cx,
                    name,
                    key,
                    &format!(
                        "is initialized only from {target} up, which LTO would apply to every file"
                    ),
                );
            }
        }
        lists[level].splice(..0, lost);
    }
}

/// A function that calls each level's sequence there.
fn add_runner<'m>(forms: &mut Forms<'_, 'm>, sequences: &[Vec<Function<'m>>]) -> Function<'m> {
    let first = runner(forms.cx, &sequences[0]);
    let symbol = forms.add_symbol(first.name(), *first, 0);
    for (level, pair) in (1..).zip(sequences.windows(2)) {
        if pair[0] != pair[1] {
            let next = runner(forms.cx, &pair[1]);
            forms.machine.retarget(next, forms.target(level));
            next.set_fact(names::PARSED_FOR, &forms.target(level).name);
            forms.add_form(symbol, *next, level, true);
        }
        forms.symbols[symbol].forms.last_mut().into_iter().for_each(|form| form.last = level);
    }
    first
}

/// It passes on what glibc gives it: the arguments of `main`.
fn runner<'m>(cx: &Context<'_, 'm>, callees: &[Function<'m>]) -> Function<'m> {
    let module = cx.module;
    let signature = module.void().function(&[module.int(32), module.pointer(), module.pointer()]);
    let runner = module.add_function(names::STRUCTOR.text, signature);
    runner.make_local();
    cx.spell_out_target(runner);
    let (builder, given) = (Builder::at_end(runner.add_block()), runner.parameters());
    for &callee in callees {
        let argument = |(index, wanted): (usize, Value<'m>)| {
            given
                .get(index)
                .copied()
                .filter(|it| it.ty() == wanted.ty())
                .unwrap_or(wanted.ty().zero())
        };
        let arguments: Vec<_> = callee.parameters().into_iter().enumerate().map(argument).collect();
        builder.call(callee, &arguments).attributes().add("noinline");
        // Such as the landing pads that an indirect call needs.
        for name in ["uwtable", "branch-target-enforcement", "sign-return-address"] {
            runner.attributes().copy(name, callee.attributes());
        }
    }
    builder.ret(None);
    runner
}
