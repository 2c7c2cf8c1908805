//! What inline assembly allows to be done with the function around it.

use std::collections::HashSet;

use tailor_llvm::{Function, Inst};

fn text(call: Inst) -> Option<String> {
    call.called_value()?.as_inline_asm()
}

fn statements(assembly: &str) -> impl Iterator<Item = &str> {
    assembly.split(['\n', ';']).map(str::trim).filter(|statement| !statement.is_empty())
}

/// Whether this is assembly, and more than an optimization barrier, padding or a comment.
pub fn is_code(call: Inst) -> bool {
    let starts = ["nop", ".p2align", ".align", ".balign", "#", "//"];
    let is_layout = |statement: &str| starts.iter().any(|start| statement.starts_with(start));
    text(call).is_some_and(|assembly| !statements(&assembly).all(is_layout))
}

/// Whether a second copy of this call would define something twice. A callee that must be inlined
/// counts as a part of it.
pub fn defines_symbol(call: Inst) -> bool {
    let is_forced = |callee: &Function| callee.attributes().has("alwaysinline");
    let forced = reached(call.callee().filter(is_forced), is_forced);
    let mut calls = forced.into_iter().flat_map(Function::calls).chain([call]);
    calls.any(|call| text(call).is_some_and(|assembly| has_definition(&assembly)))
}

/// The functions that define a symbol, and that LLVM could choose to inline into one of these.
pub fn reached_definers<'m>(callers: impl Iterator<Item = Function<'m>>) -> Vec<Function<'m>> {
    let may_inline = |callee: &Function| !callee.attributes().has("noinline");
    let callees = callers.flat_map(Function::calls).filter_map(Inst::callee).filter(may_inline);
    let is_definer =
        |at: &Function| !at.attributes().has("alwaysinline") && at.calls().any(defines_symbol);
    reached(callees, may_inline).into_iter().filter(is_definer).collect()
}

/// These functions, and all that they reach by calls of functions that are `followed`.
fn reached<'m>(
    first: impl IntoIterator<Item = Function<'m>>,
    followed: impl Fn(&Function<'m>) -> bool,
) -> HashSet<Function<'m>> {
    let (mut open, mut seen) = (Vec::from_iter(first), HashSet::new());
    while let Some(function) = open.pop() {
        if seen.insert(function) {
            open.extend(function.calls().filter_map(Inst::callee).filter(&followed));
        }
    }
    seen
}

fn has_definition(assembly: &str) -> bool {
    const DIRECTIVES: [&str; 7] =
        [".globl", ".global", ".weak", ".equiv", ".comm", ".lcomm", ".macro"];
    let is_name = |c: char| c.is_alphanumeric() || "_.$\"".contains(c);
    // Numbered labels may repeat.
    let is_named_label = |text: &str| {
        !text.is_empty() && text.chars().all(is_name) && !text.chars().all(|c| c.is_ascii_digit())
    };
    statements(&with_operands(assembly)).any(|statement| {
        let mut labels =
            statement.split_inclusive(':').map_while(|part| part.strip_suffix(':')).map(str::trim);
        labels.any(is_named_label)
            || DIRECTIVES.iter().any(|directive| statement.starts_with(directive))
    })
}

/// Puts a digit for each operand in braces, which is the same in every copy. `${:uid}`, written
/// `%=`, differs in each, and becomes a character that no name has.
fn with_operands(assembly: &str) -> String {
    let mut pieces = assembly.split("${");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |all, piece| match piece.split_once('}') {
        Some((":uid", rest)) => all + "?" + rest,
        Some((_, rest)) => all + "0" + rest,
        None => all + piece,
    })
}
