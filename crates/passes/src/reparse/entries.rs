//! Gives each form its name, and those that must share an address a dispatcher.

use tailor_llvm::{Function, Global, Linkage, Severity, Value};
use tailor_model::symbols;

use super::forms::{Form, Forms, Symbol};
use super::{aliases, variables};
use crate::cloning::{self, obstacle};
use crate::family::Family;
use crate::ir::{self, Facts, names};
use crate::{abi, options};

const REASON: &str = "its code differs by level under -fclone-reparse";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// Each form is called by itself.
    None,
    Dispatcher,
    /// The first form has the one address, though it cannot dispatch, for this cause if it is ours.
    First(Option<&'static str>),
}

/// What becomes of forms that could share an address.
pub struct Run<'f, 'm> {
    pub symbol: &'f Symbol<'m>,
    pub forms: &'f [Form<'m>],
    /// Whether other files can refer to the first form.
    pub is_shared: bool,
    pub entry: Entry,
}

pub fn plan<'f, 'm>(all: &'f Forms<'_, 'm>) -> Vec<Run<'f, 'm>> {
    let run = |symbol: &'f Symbol<'m>, forms: &'f [Form<'m>]| {
        let (head, is_shared) = (forms[0].value, is_shared(all, symbol, forms));
        let is_held = || forms.iter().any(|form| is_in_data(*form.value));
        let entry = match head.as_function() {
            Some(head) if forms.len() > 1 && (is_shared || symbol.is_crossed || is_held()) => {
                match obstacle::to_dispatch(all.machine, head) {
                    _ if !ir::is_emitted(*head) => Entry::First(None),
                    Some(cause) => Entry::First(Some(cause)),
                    None => Entry::Dispatcher,
                }
            }
            _ => Entry::None,
        };
        Run { symbol, forms, is_shared, entry }
    };
    let runs = |symbol: &'f Symbol<'m>| symbol.runs().map(move |forms| run(symbol, forms));
    all.symbols.iter().flat_map(runs).collect()
}

fn is_shared(all: &Forms, symbol: &Symbol, forms: &[Form]) -> bool {
    let (head, is_first) = (forms[0], forms[0].first == symbol.forms[0].first);
    let is_compared = |form: &Form| form.value.as_function().is_none_or(Function::is_address_taken);
    let is_everywhere = head.first == 0 && head.last == all.targets.len();
    let layout = |level| all.layouts.number(&symbol.name, level);
    let starts_layout = symbol
        .forms
        .iter()
        .all(|form| form.first >= head.first || layout(form.first) != layout(head.first));
    if head.value.is_local() {
        false
    } else if head.value.is_declaration() {
        true
    } else if layout(0).is_some() {
        starts_layout
    } else if !head.value.is_discardable() || !ir::is_emitted(head.value) {
        is_first
    } else if head.first == 0 {
        // Another file's copy would keep the baseline's code at every level, and ours a level's.
        is_everywhere || forms.iter().any(is_compared)
    } else {
        // A constant may have another value in a file that uses it at the baseline, but a mere tag has none.
        is_first
            && head.value.is_variable()
            && (variables::is_blank(head.value) || !head.value.is_constant_variable())
    }
}

/// Whether a variable or an alias refers to a value.
fn is_in_data(value: Value) -> bool {
    let holds =
        |user: Value| user.as_global().is_some() || (user.is_constant() && is_in_data(user));
    value.users().into_iter().any(holds)
}

pub fn apply<'m>(all: &Forms<'_, 'm>, runs: &[Run<'_, 'm>]) {
    let (mut heirs, mut kept) = (Vec::new(), Vec::new());
    // First of all, because a name that one gives up may be the one that another needs.
    runs.iter().for_each(|run| set_apart(all, run));
    for run in runs.iter().filter(|run| run.is_shared) {
        publish(all, run, &mut heirs, &mut kept);
    }
    aliases::add(all, runs);
    let entries = || runs.iter().filter(|run| run.entry != Entry::None);
    for run in entries() {
        let head = run.forms[0].value;
        let is_wide = abi::is_wide(all.machine, all.cx.module, head.value_type());
        for form in run.forms[1..].iter().filter_map(|form| form.value.as_function()) {
            // `tailor-bind` makes the calls direct again.
            if run.entry == Entry::Dispatcher && !is_wide {
                heirs.push([*form, head]);
            } else {
                form.replace_address_with(head);
            }
        }
    }
    all.cx.module.replace_symbols(&heirs);
    for run in entries() {
        let Some(head) = run.forms[0].value.as_function() else { continue };
        match run.entry {
            Entry::Dispatcher => kept.extend(dispatch(all, run, head)),
            Entry::First(Some(cause)) => {
                let name = symbols::signature(&run.symbol.name);
                let message = format!(
                    "-fclone-reparse: only this file's direct calls of '{name}' reach its code for other levels, because {cause}"
                );
                head.report(Severity::Warning, &message);
            }
            _ => {}
        }
    }
    all.cx.module.keep(&kept);
    options::restore_marker(all.cx);
}

/// Makes private the forms that other files cannot refer to.
fn set_apart<'m>(all: &Forms<'_, 'm>, run: &Run<'_, 'm>) {
    let Symbol { name, forms, .. } = run.symbol;
    let is_marked = forms[0]
        .value
        .as_function()
        .is_some_and(|it| forms.len() > 1 && cloning::is_hotspot(all.cx, it));
    for (index, form) in run.forms.iter().enumerate() {
        if let Some(function) =
            form.value.as_function().filter(|_| forms.len() > 1 || form.first > 0)
        {
            count_apart(function);
            if is_marked && !ir::is_marked(function) {
                function.add_fact(names::CLONE);
            }
        }
        if index == 0 && run.is_shared {
            continue;
        }
        if !form.value.is_local() {
            form.value.set_linkage(Linkage::LLVMInternalLinkage);
            form.value.set_comdat(None);
        }
        if form.first > 0 {
            let is_marker = name.starts_with(names::RESERVED.text) && form.value.is_variable();
            let suffix = all.target(form.first).suffix();
            form.value.set_name(&if is_marker { name.clone() } else { format!("{name}.{suffix}") });
        } else if forms.iter().any(|later| later.value.is_declaration()) {
            form.value.set_name(&format!("{name}.default"));
        }
    }
}

/// Clang's counters belong to a variable with the function's name, and each form has others.
fn count_apart(function: Function) {
    let counts = |name: &str| name.starts_with("llvm.instrprof.");
    let calls: Vec<_> =
        function.calls().filter(|call| call.intrinsic_name().is_some_and(counts)).collect();
    let shared = calls.first().and_then(|call| call.operand(0).as_global());
    if let Some((shared, text)) = shared.and_then(|it| Some((it, it.initializer()?))) {
        let own = function.module().add_variable(&shared.name(), text, true);
        own.set_linkage(Linkage::LLVMPrivateLinkage);
        calls.iter().for_each(|call| call.set_operand(0, *own));
    }
}

/// Gives a run's first form the name by which other files know it.
fn publish<'m>(
    all: &Forms<'_, 'm>,
    run: &Run<'_, 'm>,
    heirs: &mut Vec<[Global<'m>; 2]>,
    kept: &mut Vec<Global<'m>>,
) {
    let (module, Form { value, first, .. }) = (all.cx.module, run.forms[0]);
    let tagged = all.layouts.name(&run.symbol.name, first);
    let name = tagged.as_ref().unwrap_or(&run.symbol.name);
    match module.symbol(name) {
        Some(own) if own == value => return,
        Some(earlier) => return heirs.push([value, earlier]),
        None => value.set_name(name),
    }
    if tagged.is_some() {
        value.hide();
        if first == 0 && ir::is_emitted(value) && !value.is_discardable() {
            kept.push(withdraw(all, &run.symbol.name));
        }
    } else if value.linkage() == Linkage::LLVMExternalLinkage
        && ir::is_emitted(value)
        && !value.is_variable()
    {
        let message = format!(
            "{}: -fclone-reparse: '{}' is defined only from {} up, so no file may call it on an older CPU",
            module.source_name(),
            symbols::signature(name),
            all.target(first).name
        );
        value.as_function().inspect(|function| function.report(Severity::Warning, &message));
        // Another file may define it for the levels that lack it here.
        value.set_linkage(Linkage::LLVMWeakODRLinkage);
    }
    if !value.is_declaration() {
        // A variable's group would displace another file's, with the initializer in it.
        let is_grouped = value.is_one_definition() && (tagged.is_some() || !value.is_variable());
        value.set_comdat(is_grouped.then_some(name));
    }
}

/// Has a plain reference to this name fail to link, even into a shared library.
fn withdraw<'m>(all: &Forms<'_, 'm>, name: &str) -> Global<'m> {
    let module = all.cx.module;
    let missing = module.add_function(name, module.void().function(&[]));
    missing.set_linkage(Linkage::LLVMExternalWeakLinkage);
    missing.hide();
    *missing
}

/// Returns the family's members.
fn dispatch<'m>(all: &Forms<'_, 'm>, run: &Run<'_, 'm>, entry: Function<'m>) -> Vec<Global<'m>> {
    let mut family = Family::new(entry, REASON.to_owned());
    for form in &run.forms[1..] {
        let body = form.value.as_function().expect("a run holds only functions");
        family.add_body(all.machine, all.target(form.first), body, true);
    }
    cloning::add_dispatcher(all.machine, &mut family);
    names::MARKS.into_iter().for_each(|mark| entry.remove_fact(mark));
    entry.remove_fact(names::REPLACED_AT);
    for body in family.bodies() {
        if ir::is_marked(body) {
            cloning::pass_mark_inward(body);
        }
        body.add_fact(names::PARSED_BODY);
    }
    family.bodies().chain([entry]).map(|member| *member).collect()
}
