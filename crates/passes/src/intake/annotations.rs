//! Turns the facts that the front-end plugin recorded into function attributes.
//!
//! An annotation is the one thing that a plugin can attach to a declaration and find again in
//! the IR, through redeclarations, templates and precompiled headers.
//!
//! Clang misses an annotation that is added after it has met the function, and has none for code
//! that it outlines. Such a fact comes as a call, or as a section.

use std::collections::HashSet;

use tailor_llvm::{Linkage, Value};
use tailor_model::ir::{fact_of_symbol, split_annotation};
use tailor_model::joined;

use crate::ir::{Facts, Symbols, names};
use crate::pass::{Context, Pass, When};

pub const ANNOTATIONS: Pass = Pass {
    name: "tailor-read-annotations",
    about: "Turn the front end's annotations into function attributes",
    when: When::Always,
    run,
};

const TABLE: &str = "llvm.global.annotations";

fn run(cx: &Context) {
    unescape_names(cx);
    read_calls(cx);
    read_sections(cx);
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
        if symbol.name_starts_with("\u{1}") && symbol.name()[1..].starts_with(names::RESERVED.text)
        {
            symbol.set_name(&symbol.name()[1..]);
        }
    }
}

fn read_calls(cx: &Context) {
    for statement in cx.module.functions_under(names::STATE_FACT) {
        let Some(fact) = fact_of_symbol(&statement.name()) else { continue };
        for call in statement.call_sites() {
            let subject =
                call.arguments().first().map_or(Some(call.function()), |at| at.as_function());
            subject.inspect(|function| function.attributes().add(&fact));
            call.erase();
        }
        statement.erase_if_unused();
    }
}

fn read_sections(cx: &Context) {
    for function in cx.module.definitions() {
        if function.section().as_deref() == Some(names::OUTLINED_SECTION.text) {
            function.set_section("");
            function.add_fact(names::OUTLINED);
        }
    }
}

/// Applies an entry of the table, if it is ours. Values of one fact are joined by commas.
fn apply(entry: Value) -> bool {
    let text = entry.operands().nth(1).and_then(Value::as_c_string).unwrap_or_default();
    let Some((fact, value)) = split_annotation(&text) else { return false };
    // A constructor's alias is annotated too, but so is the function that it names.
    if let Some(function) = entry.operand(0).as_function().filter(|_| fact != names::PRAGMAS.text) {
        let earlier = function.attributes().text(fact).unwrap_or_default();
        function.attributes().set(fact, &joined(&earlier, value));
    }
    true
}
