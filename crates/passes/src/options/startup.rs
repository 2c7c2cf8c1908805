//! Keeps a pragma's target out of the code that runs before and after `main`, on every CPU.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use tailor_llvm::{Block, Function, Inst, Opcode, Severity, Value};
use tailor_model::fp::FastMath;
use tailor_model::function_options::Origin;
use tailor_model::symbols;

use super::bodies::{inline_forced, private_copy, with_users};
use super::file::File;
use super::needs::{Needy, is_beyond_baseline};
use crate::ir::{self, Facts, names, readable, target};
use crate::pass::Context;
use crate::queries;

const LISTS: [&str; 2] = ["llvm.global_ctors", "llvm.global_dtors"];

/// Where clang puts the functions that it makes to initialize and destroy variables.
const STUB_SECTIONS: [&str; 2] = [".text.startup", "__TEXT,__StaticInit,regular,pure_instructions"];

/// The library's functions whose first argument will run at exit.
const REGISTRARS: [&str; 4] = ["atexit", "__cxa_atexit", "__cxa_thread_atexit", "_tlv_atexit"];

pub fn keep_baseline<'m>(cx: &Context<'_, 'm>, file: &File<'m>, needy: &Needy<'m>) {
    let definitions = cx.module.definitions();
    let askers = queries::askers(cx.module);
    let stubs = stubs(cx, &askers);
    let is_stub = |at: &Function<'m>| stubs.contains(at);
    let targeted: Vec<_> = definitions.into_iter().filter(|&at| is_pragmas(file, at)).collect();
    let main = cx.module.function("main").filter(|&main| file.is_wider(main));
    // The destructor of a function's static variable runs only where the function has run.
    let is_certain = |stub: Function<'m>| {
        let mut uses = stub.users().into_iter().filter_map(Value::as_inst);
        uses.all(|at| at.callee() == Some(stub) || is_stub(&at.function()))
    };
    for &stub in &stubs {
        admit_intrinsics(file, stub, &targeted, main.is_none() && is_certain(stub));
    }
    if main.is_some() || targeted.is_empty() {
        return;
    }

    let leading = with_users(targeted);
    let mut walk = Walk { file, needy, leading, askers, forms: HashMap::new() };
    walk.forms.extend(stubs.iter().map(|&stub| (stub, stub)));
    stubs
        .iter()
        .copied()
        .filter(|&stub| !file.is_wider(stub))
        .for_each(|stub| walk.redirect(stub, is_certain(stub)));
    for function in listed(cx).into_iter().filter(|at| !is_stub(at) && !at.is_declaration()) {
        if needy.contains(&function) {
            warn(function);
        } else if is_pragmas(file, function) {
            file.narrow(function);
        }
        if !file.is_wider(function) && !walk.askers.contains(&function) {
            walk.redirect(function, true);
        }
    }
}

/// Whether only a pragma, or the function around it, takes a function beyond the baseline.
fn is_pragmas(file: &File, function: Function) -> bool {
    function.fact(names::GIVEN_TARGET).is_some_and(|origin| origin != Origin::Attribute)
        && file.is_wider(function)
}

/// The functions that the start-up and exit code calls.
fn listed<'m>(cx: &Context<'_, 'm>) -> Vec<Function<'m>> {
    let items = LISTS.into_iter().flat_map(|name| ir::structors(cx.module.variable(name)));
    items.map(|(_, function, _)| function).collect()
}

/// The functions that only initialize and destroy variables, in the module's order. Where clang
/// gives them no section, they are the local ones that nothing but start-up code can reach.
fn stubs<'m>(cx: &Context<'_, 'm>, askers: &HashSet<Function<'m>>) -> Vec<Function<'m>> {
    let is_unwritten = |at: &Function<'m>| at.is_local() && !at.has_fact(names::OWN_TARGET);
    let is_placed =
        |at: &Function| at.section().is_some_and(|name| STUB_SECTIONS.contains(&&*name));
    let mut found = cx.module.definitions();
    found.retain(is_unwritten);
    if cx.platform().triple.is_linux || found.iter().any(is_placed) {
        found.retain(is_placed);
        return found;
    }
    let is_private = |at: &Function<'m>| {
        at.users().len() == 1 && at.parameters().is_empty() && !askers.contains(at)
    };
    let roots = listed(cx).into_iter().filter(|at| is_unwritten(at) && is_private(at));
    // The ABI reaches the initializer of a thread-local variable through an alias.
    let is_aliased = |at: &Function<'m>| {
        at.parameters().is_empty() && at.users().iter().any(|user| user.is_alias())
    };
    let roots = roots.chain(found.iter().copied().filter(is_aliased));
    let with_parts =
        |root: Function<'m>| root.calls().filter_map(Inst::callee).filter(is_private).chain([root]);
    let reached: HashSet<_> = roots.flat_map(with_parts).collect();
    found.retain(|at| reached.contains(at));
    found
}

/// Compiles an initializer's intrinsics for the baseline, or else gives it the target they need.
fn admit_intrinsics(file: &File, stub: Function, targeted: &[Function], warns: bool) {
    let forced =
        stub.calls().filter_map(Inst::callee).filter(|at| at.attributes().has("alwaysinline"));
    let forced: Vec<_> = forced.filter(|&callee| file.is_wider(callee)).collect();
    if !forced.is_empty() {
        inline_forced(stub, FastMath::empty());
    }
    let Some(intrinsic) = stub.calls().find(|&call| is_beyond_baseline(file, call)) else { return };
    // An intrinsic that is a macro does not say what it needs.
    let sources = if forced.is_empty() { targeted } else { &forced };
    let features: HashSet<_> =
        sources.iter().flat_map(|&source| target::listed(source, '+')).collect();
    let mut features: Vec<_> =
        features.into_iter().filter(|name| !file.features(stub)(name)).collect();
    features.sort();
    if warns && !features.is_empty() {
        let stores = stub.insts().filter(|inst| inst.opcode() == Opcode::LLVMStore);
        let variable = stores.filter_map(|store| store.operand(1).as_global()).last();
        let message = format!(
            "{}: {} runs on every CPU, but uses intrinsics that need {}",
            stub.module().source_name(),
            variable.map_or("an initializer".to_owned(), |at| format!(
                "the initializer of '{}'",
                symbols::signature(&at.name())
            )),
            features.join(", ")
        );
        intrinsic.report(Severity::Warning, &message);
    }
    target::append(stub, '+', features);
}

fn warn(function: Function) {
    let message = format!(
        "'{}' runs at start-up or exit on every CPU, but it needs the pragma's target",
        readable(function)
    );
    function.report(Severity::Warning, &message);
}

struct Walk<'a, 'm> {
    file: &'a File<'m>,
    needy: &'a Needy<'m>,
    /// The functions that have a pragma's target, or lead to one that has.
    leading: HashSet<Function<'m>>,
    askers: HashSet<Function<'m>>,
    /// What start-up code calls in place of each function.
    forms: HashMap<Function<'m>, Function<'m>>,
}

impl<'m> Walk<'_, 'm> {
    /// `is_certain` says that the function runs on every CPU, whatever the program has found out.
    fn redirect(&mut self, function: Function<'m>, is_certain: bool) {
        let unconditional: HashSet<_> = straight_line(function).collect();
        for call in function.calls().collect::<Vec<_>>() {
            let is_certain = is_certain && unconditional.contains(&call.block());
            let registers =
                call.callee().is_some_and(|callee| REGISTRARS.contains(&&*callee.name()));
            let index = if registers { 0 } else { call.operand_count() - 1 };
            if let Some(callee) = call.operand(index).as_function() {
                call.set_operand(index, self.form(callee, is_certain));
            }
        }
    }

    fn form(&mut self, function: Function<'m>, is_certain: bool) -> Function<'m> {
        if let Some(&form) = self.forms.get(&function) {
            return form;
        }
        let (is_targeted, asks) =
            (is_pragmas(self.file, function), self.askers.contains(&function));
        let is_chosen = !is_targeted && (asks || self.file.is_wider(function));
        if is_certain && self.needy.contains(&function) && is_targeted {
            warn(function);
            self.forms.insert(function, function);
        }
        let can_copy = !function.is_interposable()
            && !function.has_address_taken_block()
            && function.calls().all(|call| call.assembly_constraints().is_none());
        if !self.leading.contains(&function)
            || self.needy.contains(&function)
            || is_chosen
            || !can_copy
        {
            return function;
        }
        let copy = private_copy(function, "startup");
        self.file.narrow(copy);
        self.forms.extend([(function, copy), (copy, copy)]);
        // What a function calls after asking about the CPU is its own choice.
        if !asks {
            self.redirect(copy, is_certain);
        }
        copy
    }
}

/// The blocks that run whenever the function does, up to its first branch.
fn straight_line(function: Function<'_>) -> impl Iterator<Item = Block<'_>> {
    let line = successors(function.blocks().next(), |block| {
        let (next, is_invoke) =
            (block.successors(), block.terminator()?.invoke_destinations().is_some());
        (is_invoke || next.len() == 1).then(|| next[0])
    });
    line.take(function.blocks().count())
}
