//! What a function is, and who uses it.

use tailor_llvm::{Function, Global, Linkage, Module, Value};
use tailor_model::symbols;
use tailor_model::target::DEFAULT;

use super::{Facts, names};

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
