//! Passes on to a loop's copy what its function knew.

use tailor_llvm::{Analysis, Function, Inst, Loop, Metadata, Opcode, Value};

use crate::ir::{Facts, names};

/// Attributes that speak of a whole call of the source function, or have tools hook into one.
const OF_THE_WHOLE: [&str; 27] = [
    "alwaysinline",
    "inlinehint",
    "cold",
    "noreturn",
    "returns_twice",
    "memory",
    "speculatable",
    "allockind",
    "allocsize",
    "alloc-family",
    "alloc-variant-zeroed",
    "modular-format",
    "dontcall-error",
    "dontcall-warn",
    "presplitcoroutine",
    "coro_only_destroy_when_complete",
    "coro_elide_safe",
    "sanitize_realtime",
    "sanitize_realtime_blocking",
    "instrument-function-entry-inlined",
    "instrument-function-exit-inlined",
    "fentry-call",
    "patchable-function",
    "patchable-function-entry",
    "patchable-function-prefix",
    "xray-instruction-threshold",
    "warn-stack-size",
];

/// Each access is compared with each object, so their number is limited.
const MAX_OBJECTS: usize = 32;

pub fn inherit_attributes(function: Function, host: Function) {
    let attributes = function.attributes();
    host.attributes().all().into_iter().for_each(|attribute| attributes.insert(attribute));
    OF_THE_WHOLE.into_iter().for_each(|name| attributes.remove(name));
    names::MARKS.into_iter().for_each(|mark| function.remove_fact(mark));
    attributes.remove("function-instrument");
    attributes.add("noinline");
}

/// Notes which objects each copied access cannot touch. Behind parameters, they all look alike.
/// `pairs` has each instruction of the loop with its copy.
pub fn keep_apart<'m>(analysis: &Analysis<'m>, at: Loop<'_, 'm>, pairs: &[(Inst<'m>, Inst<'m>)]) {
    let module = at.header().function().module();
    let is_access = |inst: Inst| matches!(inst.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore);
    let accesses = pairs.iter().filter(|(original, _)| is_access(*original));
    let accesses: Vec<_> = accesses.map(|&(old, new)| (old, new, old.accessed_object())).collect();

    let domain = module.loop_metadata(&[]);
    let mut scopes: Vec<(Value, Metadata)> = Vec::new();
    for object in accesses.iter().filter_map(|access| access.2) {
        // What the loop itself allocates is another object in each iteration.
        let is_fixed = object.as_inst().is_none_or(|inst| !at.contains(inst.block()));
        if is_fixed && scopes.len() < MAX_OBJECTS && scopes.iter().all(|known| known.0 != object) {
            scopes.push((object, module.loop_metadata(&[domain])));
        }
    }
    for (original, copy, own) in accesses {
        let extend = |kind, has: &dyn Fn(Value<'m>) -> bool| {
            let mut list = copy.metadata(kind).map(|node| node.operands()).unwrap_or_default();
            list.extend(scopes.iter().filter(|scope| has(scope.0)).map(|scope| scope.1));
            copy.set_metadata(kind, (!list.is_empty()).then(|| module.metadata_node(&list)));
        };
        extend("alias.scope", &|object| own == Some(object));
        extend("noalias", &|object| own != Some(object) && !analysis.may_touch(original, object));
    }
}
