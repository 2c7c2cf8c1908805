//! Turns the facts that the front-end plugin recorded into function attributes.
//!
//! An annotation is the one thing that a plugin can attach to a declaration and find again in
//! the IR, through redeclarations, templates and precompiled headers. `tailor-KEY=VALUE`
//! becomes the attribute `"tailor-KEY"="VALUE"`, and values of one key are joined by commas.
//!
//! Clang misses an annotation that is added after it has met the function. Such a fact comes as
//! the call `tailor.fact.KEY(function)`.

use std::collections::HashSet;

use tailor_llvm::{Linkage, Value};

use crate::context::Context;
use crate::pipeline::{Pass, When};

pub const READ: Pass = Pass {
    name: "tailor-read-annotations",
    about: "Turn the front end's annotations into function attributes",
    when: When::Always,
    run,
};

const TABLE: &str = "llvm.global.annotations";

fn run(cx: &Context) {
    unescape_names(cx);
    read_calls(cx);
    let Some(table) = cx.module.variable(TABLE) else { return };
    let Some(entries) = table.initializer() else { return };
    let (ours, others): (Vec<_>, Vec<_>) = entries.operands().partition(|&entry| apply(entry));
    if ours.is_empty() {
        return;
    }
    let strings: HashSet<_> = ours
        .iter()
        .flat_map(|entry| entry.operands().skip(1))
        .filter_map(Value::as_global)
        .collect();
    // Left in the table, a function would count as used and as having its address taken.
    table.erase_if_unused();
    if let Some(first) = others.first() {
        let rest = cx.module.add_variable(TABLE, cx.module.array(first.ty(), &others), false);
        rest.set_linkage(Linkage::LLVMAppendingLinkage);
        rest.set_section("llvm.metadata");
    }
    for string in strings {
        string.erase_if_unused();
    }
}

/// Where symbols get a prefix, as on macOS, clang escapes the names that the front end spells out.
fn unescape_names(cx: &Context) {
    let functions = cx.module.functions().into_iter().map(|function| *function);
    for symbol in functions.chain(cx.module.variables()) {
        if symbol.name_starts_with("\u{1}tailor.") {
            symbol.set_name(&symbol.name()[1..]);
        }
    }
}

fn read_calls(cx: &Context) {
    const PREFIX: &str = "tailor.fact.";
    for fact in cx.module.functions().into_iter().filter(|fact| fact.name_starts_with(PREFIX)) {
        let key = fact.name().replace(PREFIX, "tailor-");
        for call in fact.call_sites() {
            let functions = call.arguments().into_iter().filter_map(Value::as_function);
            functions.for_each(|function| function.attributes().add(&key));
            call.erase();
        }
        fact.erase_if_unused();
    }
}

/// Applies an entry of the table, if it is ours.
fn apply(entry: Value) -> bool {
    let text = entry.operands().nth(1).and_then(Value::as_c_string);
    let Some(text) = text.filter(|text| text.starts_with("tailor-")) else { return false };
    let (key, value) = text.split_once('=').unwrap_or((&text, ""));
    // A constructor's alias is annotated too, but so is the function that it names.
    if let Some(function) = entry.operand(0).as_function() {
        let earlier = function.attributes().text(key).filter(|earlier| !earlier.is_empty());
        let values =
            earlier.as_deref().into_iter().chain(Some(value).filter(|value| !value.is_empty()));
        function.attributes().set(key, &values.collect::<Vec<_>>().join(","));
    }
    true
}
