//! What a function is, and who uses it.

use tailor_llvm::{Builder, Function, Global, Inst, Linkage, Module, Type, Value};
use tailor_model::symbols;
use tailor_model::target::DEFAULT;

use super::{Facts, names, weights};

/// A function's qualified name, without its parameters.
pub fn readable(function: Function) -> String {
    symbols::qualified(&function.name())
}

/// Whether the source asks for clones of this function.
pub fn is_marked(function: Function) -> bool {
    names::MARKS.into_iter().any(|mark| function.has_fact(mark))
}

pub fn is_dispatcher(function: Function) -> bool {
    function.has_fact(names::DISPATCHER)
}

/// Whether this function is already part of a family, of this run or an earlier one.
pub fn is_cloned(function: Function) -> bool {
    function.has_fact(names::VERSION) || is_dispatcher(function)
}

/// Whether tailor has given the function a target that the baseline lacks.
pub fn is_raised(function: Function) -> bool {
    function.has_fact(names::PARSED_FOR)
        || function.fact(names::VERSION).is_some_and(|target| target != DEFAULT)
}

/// Whether this file holds the symbol's code or data, and not just a copy to inline.
pub fn is_emitted(symbol: Global) -> bool {
    !symbol.is_declaration() && symbol.linkage() != Linkage::LLVMAvailableExternallyLinkage
}

/// Whether the function is compiled with `-ffreestanding`, or else `-fno-builtin`, which looks the same.
pub fn is_freestanding(function: Function) -> bool {
    function.attributes().has("no-builtins")
}

pub fn is_opencl(module: Module) -> bool {
    module.has_named_metadata("opencl.ocl.version")
}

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

/// The functions whose instructions use a symbol, directly or through constants.
pub fn users_of(symbol: Value<'_>) -> Vec<Function<'_>> {
    let through = |user| match Value::as_inst(user) {
        Some(inst) => vec![inst.function()],
        None if user.as_global().is_none() => users_of(user),
        None => Vec::new(),
    };
    symbol.users().into_iter().flat_map(through).collect()
}

/// The priority, function and variable of each item of a list of start-up or exit functions.
pub fn structors<'m>(list: Option<Global<'m>>) -> Vec<(u32, Function<'m>, Option<Global<'m>>)> {
    let read = |item: Value<'m>| {
        let [priority, function, variable] = item.operands().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some((priority.as_u64()?.try_into().ok()?, function.as_function()?, variable.as_global()))
    };
    list.and_then(Global::initializer)
        .into_iter()
        .flat_map(Value::operands)
        .filter_map(read)
        .collect()
}
