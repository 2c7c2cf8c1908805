//! Small changes to a function that several passes make.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Block, Builder, Function, Inst, Linkage, Module, Type, Value};

use super::weights;

/// Declares a function that returns, and has no effect but on the memory that is named later.
pub fn declare_quiet<'m>(module: Module<'m>, name: &str, signature: Type<'m>) -> Function<'m> {
    let declaration = module.add_function(name, signature);
    for attribute in ["nounwind", "willreturn", "nosync", "nofree", "nocallback"] {
        declaration.attributes().add(attribute);
    }
    declaration
}

/// A new local variable of a function.
pub fn add_variable<'m>(function: Function<'m>, ty: Type<'m>) -> Value<'m> {
    *Builder::before(function.insts().next().expect("a definition has a body")).alloca(ty)
}

/// Has the instructions from `place` on wait for a new block, which runs if a condition holds.
/// Returns that block's last instruction.
pub fn add_detour<'m>(place: Inst<'m>, condition: Value<'m>, odds: [u32; 2]) -> Inst<'m> {
    let (head, detour) = (place.block(), place.function().add_block());
    let rest = place.split_block();
    head.terminator().expect("splitting leaves a branch").erase();
    weights::set(Builder::at_end(head).located_at(place).branch(condition, detour, rest), odds);
    Builder::at_end(detour).located_at(place).jump(rest)
}

/// Copies a loop in LCSSA form, which then has the same preheader and exits. Nothing branches to it yet.
pub fn copy_loop<'m>(blocks: &[Block<'m>], exits: &[Block<'m>]) -> Vec<Block<'m>> {
    let copies = Block::copy_all(blocks);
    let copy_of: HashMap<_, _> = blocks.iter().zip(&copies).collect();
    let pairs = copy_of.iter().flat_map(|(old, new)| old.insts().zip(new.insts()));
    let values: HashMap<_, _> = pairs.map(|(old, new)| (*old, *new)).collect();
    for phi in exits.iter().flat_map(|exit| exit.phis()) {
        for (value, from) in phi.operands().zip(phi.incoming_blocks()).collect::<Vec<_>>() {
            phi.add_incoming(*values.get(&value).unwrap_or(&value), *copy_of[&from]);
        }
    }
    copies
}

/// Gives other names to the inline functions that are, or that use, one of those whose results a flag has changed.
/// The linker could otherwise keep the copy of a file that lacks the flag.
pub fn set_apart(changed: Vec<Function>, suffix: &str) {
    let (mut open, mut seen) = (changed, HashSet::new());
    while let Some(function) = open.pop() {
        let is_inline = function.linkage() == Linkage::LLVMLinkOnceODRLinkage
            && !function.users().into_iter().any(Value::is_alias);
        if !(is_inline || function.is_local()) || !seen.insert(function) {
            continue;
        }
        open.extend(holders(**function));
        if is_inline && !function.name().contains(suffix) {
            let name = function.name() + suffix;
            function.set_name(&name);
            function.set_comdat(function.has_comdat().then_some(&name));
        }
    }
}

/// The functions that use a symbol, also by way of the file's own constants, from which clang fills local tables.
fn holders(symbol: Value<'_>) -> Vec<Function<'_>> {
    let (mut open, mut seen, mut found) = (vec![symbol], HashSet::new(), Vec::new());
    while let Some(used) = open.pop() {
        for user in used.users().into_iter().filter(|&user| seen.insert(user)) {
            match (user.as_inst(), user.as_global()) {
                (Some(inst), _) => found.push(inst.function()),
                (_, Some(global)) if !(global.is_variable() && global.is_local()) => {}
                _ => open.push(user),
            }
        }
    }
    found
}
