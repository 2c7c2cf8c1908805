//! `-fclone-reparse`: merges the parses of one file for several levels.
//!
//! A process runs at one level, and there the merged file must do what that level's parse does.
//! Each level's symbols are linked in as *copies*. A copy that reads like the same symbol one level
//! down, with all that it reaches, gives way to that. Any other becomes a new *form* of the symbol.
//! In the end, the forms of a function that needs one address get a dispatcher.

mod aliases;
mod compare;
mod entries;
mod forms;
mod level;
mod ranges;
mod structors;
mod variables;

use std::io::Write;
use std::sync::{Mutex, PoisonError};

use forms::Forms;
use structors::Structors;
use tailor_llvm::{Function, Global, Severity, Value};
use tailor_model::reparse::Layouts;
use tailor_model::symbols;
use tailor_model::target::Target;

use crate::fp;
use crate::ir::{Facts, names, target};
use crate::pass::{Context, Pass, When};

pub const BEGIN: Pass = Pass {
    name: "tailor-link-levels",
    about: "Let a file that -fclone-reparse parses again contract as each level would",
    when: When::Finishing,
    run: |cx| {
        if cx.options.reparse.is_level || parses().is_some() {
            fp::contract_by_target(cx.module);
        }
    },
};

pub const MERGE: Pass = Pass {
    name: "tailor-merge-levels",
    about: "Take in what differs in the parses for other levels, and dispatch to it",
    when: When::Finishing,
    run: |cx| if cx.options.reparse.is_level { hand_over(cx) } else { _ = merge(cx) },
};

pub const TUNE: Pass = Pass {
    name: "tailor-tune-levels",
    about: "Tune each level's functions, now that the tuning can keep nothing from being inlined",
    when: When::Finishing,
    run: |cx| cx.module.definitions().into_iter().for_each(|function| _ = tune(cx, function)),
};

/// The front end's results, from the lowest target up.
pub struct Parses {
    pub levels: Vec<(Target, Vec<u8>)>,
    pub layouts: Layouts,
    /// Whether this is a compile for LTO, which LLVM tells only later passes.
    pub goes_to_link: bool,
}

/// The front end and the passes are one library in one process, and a compile has one module.
fn parses() -> std::sync::MutexGuard<'static, Option<Parses>> {
    static PARSES: Mutex<Option<Parses>> = Mutex::new(None);
    PARSES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Hands the parses of this file to the pipeline that will run next.
pub fn provide_parses(all: Parses) {
    *parses() = Some(all);
}

/// Ends the run for one level, whose module the run for the baseline reads.
fn hand_over(cx: &Context) {
    let mut out = std::io::stdout();
    if let Err(error) = out.write_all(&cx.module.bitcode()).and_then(|()| out.flush()) {
        cx.module.error(&format!("cannot hand over a level's code: {error}"));
    }
    cx.module.clear();
}

fn merge(cx: &Context) -> Option<()> {
    let Parses { levels, layouts, goes_to_link } = parses().take()?;
    let (targets, bitcodes): (Vec<_>, Vec<_>) = levels.into_iter().unzip();
    let mut forms = Forms::of_baseline(cx, cx.machine()?, &targets, &layouts);
    let mut structors = Structors::of_baseline(cx);
    for (level, bitcode) in (1..).zip(bitcodes) {
        level::take_in(&mut forms, &mut structors, level, &bitcode)?;
    }
    structors.arrange(&mut forms, goes_to_link);
    structors::add_thread_initializers(&mut forms);
    let entries = entries::plan(&forms);
    ranges::bound(&forms, &entries);
    variables::warn_of_partial(&forms, &entries);
    entries::apply(&forms, &entries);
    if goes_to_link {
        cx.module.keep(&variables::ungrouped(&forms));
    }
    Some(())
}

fn tune(cx: &Context, function: Function) -> Option<()> {
    let (name, machine) = (function.fact(names::PARSED_FOR)?, cx.machine()?);
    let target = machine.targets([name]).ok()?.pop()?;
    if target.level == Some(machine.arch.levels.len() - 1) {
        machine.tune(function, &target);
    } else {
        machine.tune_for_cpu(function, &target);
    }
    // The source chose this width for the level, and the code may serve a higher one as well.
    let vectors = function.insts().map(|inst| inst.ty()).filter(|ty| ty.is_vector());
    target::make_legal(function, vectors.filter_map(|ty| cx.module.bits_of(ty)).max()?);
    Some(())
}

/// Says that the levels disagree on something that must exist once.
fn refuse(cx: &Context, name: &str, symbol: Global, fault: &str) {
    let message = format!(
        "-fclone-reparse: '{}' {fault}; make it the same at every level, or compile this file with -fno-clone-reparse",
        symbols::signature(name)
    );
    report(cx, Severity::Error, symbol, &message);
}

/// Reports at a function's definition, or else at a use of the symbol.
fn report(cx: &Context, severity: Severity, symbol: Global, message: &str) {
    let first_use = symbol.users().into_iter().find_map(Value::as_inst);
    let in_file = format!("{}: {message}", cx.module.source_name());
    match (symbol.as_function().filter(|it| !it.is_declaration()), first_use) {
        (Some(function), _) => function.report(severity, message),
        // Clang has a place only for the functions that the baseline's parse emits.
        (None, Some(user)) if user.function().is_discardable() => user.report(severity, &in_file),
        (None, Some(user)) => user.report(severity, message),
        _ if severity == Severity::Error => cx.module.error(&in_file),
        // Clang keeps only a function's warning from -Werror.
        _ => _ = cx.module.definitions().first().inspect(|at| at.report(severity, &in_file)),
    }
}
