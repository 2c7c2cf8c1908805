//! The groups and names under which the linker sees a family.

use tailor_llvm::{Function, Linkage, Value};
use tailor_model::symbols::clang_suffixes;
use tailor_model::target::DEFAULT;

use crate::arch::Machine;
use crate::family::Family;
use crate::ir::{Facts, names, readable};

/// Lets the linker drop a body along with its entry, unless other code or data refers to it:
/// that body must outlive the linker's choice of another file's copy of the entry.
pub fn group(family: &Family) {
    for body in family.bodies().filter(|_| family.entry.has_comdat()) {
        if is_only_dispatched(family, body) {
            body.join_comdat_of(*family.entry);
        } else {
            body.set_comdat(None);
        }
    }
}

/// Leaves a debugger one place with the name of an unmarked function, unless some call passes it by.
/// A mangled name would still lead it to the bodies.
pub fn set_bodies_apart(family: &Family) {
    let entry = family.entry;
    if entry.has_fact(names::UNASKED)
        && readable(entry) == entry.name()
        && family.bodies().all(|body| body.call_sites().iter().all(|call| call.function() == entry))
    {
        entry.describe_parameters_as(family.fallback);
        family.bodies().for_each(Function::describe_by_symbol);
    }
}

/// Whether nothing refers to a body but its entry, itself, and LLVM's own lists.
fn is_only_dispatched<'m>(family: &Family<'m>, body: Function<'m>) -> bool {
    fn is_inner<'m>(user: Value<'m>, inside: [Function<'m>; 2]) -> bool {
        match (user.as_inst(), user.as_global()) {
            (Some(inst), _) => inside.contains(&inst.function()),
            (_, Some(variable)) => variable.linkage() == Linkage::LLVMAppendingLinkage,
            _ => user.users().into_iter().all(|outer| is_inner(outer, inside)),
        }
    }
    body.users().into_iter().all(|user| is_inner(user, [family.entry, body]))
}

/// A file that clang compiles against a prototype with `target_clones` has a resolver of its own,
/// which refers to clang's names for the versions. Each of those leads to the dispatcher.
pub fn export_as_clang(machine: &Machine, family: &Family) {
    let entry = family.entry;
    let is_shared = !entry.is_discardable() && !entry.has_comdat();
    let Some(list) = entry.fact(names::DECLARED_CLONES).filter(|_| is_shared) else { return };
    for suffix in clang_suffixes(machine.arch.isa, &list) {
        let name = format!("{}.{suffix}", entry.name());
        if suffix == DEFAULT && family.fallback.name() == name {
            family.fallback.set_linkage(entry.linkage());
            family.fallback.copy_visibility(*entry);
        } else if entry.module().symbol(&name).is_none() {
            entry.add_alias(&name);
        }
    }
}
