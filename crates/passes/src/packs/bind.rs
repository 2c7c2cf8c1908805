//! Recognizes builtins by their mangled names and signatures, and calls their carriers instead.

use tailor_llvm::{Function, Severity};
use tailor_model::opencl;
use tailor_model::packs::Demangled;

use super::coerce::Plain;
use super::{Entry, arch_of, loaded};
use crate::ir::{self, Facts, names};
use crate::pass::{Context, Pass, When};

pub const BIND: Pass = Pass {
    name: "tailor-bind-builtins",
    about: "Recognize the builtins of packs, and give their calls their properties",
    when: When::Always,
    run,
};

/// `memory(argmem: read)`, as the attribute encodes it.
const READS_ARGUMENTS: u64 = 1;

pub fn run(cx: &Context) {
    match loaded(cx) {
        Ok([]) => return,
        // Handwritten IR names no target, and a lowering is chosen by its caller's.
        Ok(_) => cx.module.definitions().into_iter().for_each(|at| cx.spell_out_target(at)),
        Err(message) => return cx.module.error(message),
    }
    for declaration in cx.module.functions().into_iter().filter(|found| found.is_declaration()) {
        match recognize(cx, declaration) {
            Ok(None) => {}
            Ok(Some(entry)) => {
                let plain = Plain::of(cx.module, &entry.builtin.signature);
                let carrier = carrier(cx, entry, &plain);
                plain.expand(declaration, |builder, arguments| *builder.call(carrier, arguments));
            }
            Err(message) => report_uses(declaration, &message),
        }
    }
}

/// Reports an error at each use of a declaration.
pub fn report_uses(declaration: Function, message: &str) {
    let users = declaration.users();
    let insts: Vec<_> = users.iter().rev().filter_map(|user| user.as_inst()).collect();
    insts.iter().for_each(|inst| inst.report(Severity::Error, message));
    if insts.len() < users.len() {
        let module = declaration.module();
        module.error(&format!("{}: {message}", module.source_name()));
    }
}

fn recognize<'m>(cx: &Context<'_, 'm>, declaration: Function<'m>) -> Result<Option<Entry>, String> {
    let symbol = declaration.name();
    let demangled = Demangled::of(&symbol);
    let name = demangled.as_ref().map_or(symbol.as_str(), |found| found.name);
    let overloads: Vec<_> = Entry::all(cx).filter(|entry| entry.builtin.name == name).collect();
    let fits = |entry: &Entry| Plain::of(cx.module, &entry.builtin.signature).fits(declaration);
    let Some(demangled) = demangled else {
        // With another signature, it is some other library's function.
        return overloads.iter().copied().find(fits).map_or(
            Ok(None),
            |Entry { builtin, .. }| {
                let place = &builtin.place;
                Err(format!("'{builtin}' ({place}) must be declared __attribute__((overloadable))"))
            },
        );
    };
    // An overload for a class of the program's own is the program's to define.
    let Some(parameters) = demangled.parameters.as_ref().filter(|_| !overloads.is_empty()) else {
        return Ok(None);
    };
    let Some(entry) =
        overloads.iter().find(|entry| entry.builtin.signature.parameters == *parameters)
    else {
        if ir::is_opencl(cx.module) && opencl::is_builtin(name) {
            return Ok(None);
        }
        let known: Vec<_> = overloads
            .iter()
            .map(|entry| format!("'{}' ({})", entry.builtin, entry.builtin.place))
            .collect();
        return Err(format!(
            "no builtin has the signature '{demangled}'; there is {}",
            known.join(", ")
        ));
    };
    let calls = declaration.users().into_iter().filter_map(|user| user.as_inst());
    let mut calls = calls.filter(|inst| inst.called_value() == Some(declaration.into()));
    let miscalled = calls.find(|call| call.callee().is_none()).map(|call| call.called_signature());
    match miscalled.or((!fits(entry)).then(|| declaration.signature())) {
        Some(actual) => Err(format!(
            "'{symbol}' has the type '{actual}' here, which is not the signature of '{}' ({})",
            entry.builtin, entry.builtin.place
        )),
        None => Ok(Some(*entry)),
    }
}

fn carrier<'m>(cx: &Context<'_, 'm>, entry: Entry, plain: &Plain<'m>) -> Function<'m> {
    let name = entry.carrier_name();
    cx.module.function(&name).unwrap_or_else(|| {
        let carrier = cx.module.add_function(&name, plain.signature());
        give_properties(entry, carrier);
        let arch = arch_of(cx.module);
        if entry.builtin.lowerings_on(arch).any(|(_, lowering)| lowering.arch.is_some()) {
            carrier.add_fact(names::SCALAR);
        }
        carrier
    })
}

pub fn give_properties(entry: Entry, function: Function) {
    let attributes = function.attributes();
    attributes.add("nounwind");
    if entry.builtin.has_no_side_effects {
        ["willreturn", "nosync", "nofree"].into_iter().for_each(|name| attributes.add(name));
        let has_pointer = entry.builtin.signature.has_pointer();
        attributes.set_int("memory", if has_pointer { READS_ARGUMENTS } else { 0 });
    }
}
