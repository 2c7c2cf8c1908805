//! Start-up and exit functions. Each level must run its own, in its own order.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use tailor_llvm::{Builder, Function, Global, Linkage, Severity, Value};
use tailor_model::symbols;

use super::forms::Forms;
use crate::ir::{self, Facts, names};
use crate::pass::Context;

/// LLVM's lists, and whether each runs at exit.
const LISTS: [(&str, bool); 2] = [("llvm.global_ctors", false), ("llvm.global_dtors", true)];

/// How the C++ ABI starts the name of the function that initializes a thread-local variable.
const THREAD_INITIALIZER: &str = "_ZTH";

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
            let lists: Vec<_> = self.0.iter().map(|listed| &listed[which]).collect();
            if lists.iter().all(|list| *list == lists[0]) {
                continue;
            }
            spare_other_initializers(forms, &lists, goes_to_link);
            forms.cx.module.variable(name).map(Global::erase_if_unused);
            // The initializer of a variable that many files define has a guard, so it may run for each.
            let local = lists[0].iter().filter(|(_, function, _)| function.is_local());
            local.for_each(|(_, function, _)| function.set_comdat(None));
            let priorities: BTreeSet<_> = lists.iter().copied().flatten().map(|it| it.0).collect();
            for priority in priorities {
                let sequence = |list: &&Vec<Structor<'m>>| {
                    let mut all: Vec<_> =
                        list.iter().filter(|it| it.0 == priority).map(|it| it.1).collect();
                    if at_exit {
                        all.reverse();
                    }
                    all
                };
                let sequences: Vec<_> = lists.iter().map(sequence).collect();
                add_runner(forms, names::STRUCTOR.text, &sequences)
                    .register_structor(at_exit, priority);
            }
        }
    }
}

/// With a variable's group, the linker drops the initializer in it. Ours runs only at some levels,
/// so this file's copy must displace no other file's group.
fn spare_other_initializers<'m>(
    forms: &Forms<'_, 'm>,
    lists: &[&Vec<Structor<'m>>],
    goes_to_link: bool,
) {
    let keys =
        || lists.iter().copied().flatten().filter_map(|it| it.2).filter(|key| !key.is_local());
    let mut counts: HashMap<_, usize> = HashMap::new();
    keys().for_each(|key| *counts.entry(key).or_default() += 1);
    let partial: Vec<_> =
        keys().filter(|key| counts.remove(key).is_some_and(|it| it < lists.len())).collect();
    let module = forms.cx.module;
    let groups: HashSet<_> = partial.iter().filter_map(|key| key.comdat()).collect();
    let members = module.definitions().into_iter().map(|it| *it).chain(module.variables());
    members
        .filter(|it| it.comdat().is_some_and(|it| groups.contains(&it)))
        .for_each(|it| it.set_comdat(None));
    for (symbol, _) in partial.iter().filter(|_| goes_to_link).filter_map(|key| forms.place(*key)) {
        let message = format!(
            "{}: -fclone-reparse: '{}' is initialized only at some levels, and under LTO no other file may use it at the rest",
            module.source_name(),
            symbols::signature(&forms.symbols[symbol].name)
        );
        lists
            .iter()
            .copied()
            .flatten()
            .next()
            .inspect(|it| it.1.report(Severity::Warning, &message));
    }
}

/// Gives other files the initializers of the thread-local variables that only some levels initialize.
pub fn add_thread_initializers(forms: &mut Forms) {
    let module = forms.cx.module;
    let own = |name: &str| module.symbol(name);
    let is_listed = |it: Global| it.is_alias() && it.linkage() == Linkage::LLVMExternalLinkage;
    let of_baseline = module.aliases().into_iter().filter(|&it| is_listed(it));
    let of_baseline = of_baseline.filter_map(|it| Some((0, it.name(), it.operand(0).as_global()?)));
    let mut found: BTreeMap<_, Vec<Vec<Function>>> = BTreeMap::new();
    for (level, name, behind) in of_baseline.chain(forms.aliases.iter().cloned()) {
        if name.starts_with(THREAD_INITIALIZER) && own(&name).is_none_or(is_listed) {
            let sequences = found.entry(name).or_insert(vec![Vec::new(); forms.targets.len() + 1]);
            sequences[level].extend(behind.as_function());
        }
    }
    found.retain(|_, sequences| sequences.iter().any(Vec::is_empty));
    forms.aliases.retain(|(_, name, _)| !found.contains_key(name));
    for (name, sequences) in found {
        if let Some(alias) = own(&name) {
            alias.set_name(&format!("{name}.default"));
            alias.set_linkage(Linkage::LLVMInternalLinkage);
        }
        add_runner(forms, &name, &sequences).set_linkage(Linkage::LLVMWeakAnyLinkage);
    }
}

/// A function that calls each level's sequence there.
fn add_runner<'m>(
    forms: &mut Forms<'_, 'm>,
    name: &str,
    sequences: &[Vec<Function<'m>>],
) -> Function<'m> {
    let first = runner(forms.cx, &sequences[0]);
    first.set_name(name);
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
