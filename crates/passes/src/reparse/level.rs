//! Takes in one level: each copy gives way, becomes a new form, or is refused.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Function, Global, Linkage, Severity, Value};
use tailor_model::symbols;

use super::compare::{Comparison, Verdict};
use super::forms::Forms;
use super::refuse;
use super::structors::Structors;
use crate::cloning::obstacle;
use crate::ir::{self, Facts, names};

/// Gives nothing if the level cannot be linked.
pub fn take_in<'m>(
    forms: &mut Forms<'_, 'm>,
    structors: &mut Structors<'m>,
    level: usize,
    bitcode: &[u8],
) -> Option<()> {
    let (module, target) = (forms.cx.module, forms.target(level));
    let tag = format!(".at.{}", target.suffix());
    let imported = module.link_tagged(bitcode, &tag).inspect_err(|cause| {
        let file = module.source_name();
        module.error(&format!("{file}: -fclone-reparse: at {}, {cause}", target.name));
    });
    let imported = imported.ok()?;
    let copy_of = |name: &str| module.symbol(&format!("{name}{tag}"));
    let listed = Structors::take_lists(copy_of);
    let found = imported.names.into_iter().filter_map(|name| Some((copy_of(&name)?, name)));
    let (literals, mut copies): (Vec<_>, Vec<_>) =
        found.map(|(copy, name)| (name, copy)).partition(|(_, copy)| copy.is_plain_literal());
    let aliases: Vec<_> =
        imported.aliases.into_iter().filter_map(|(name, of)| Some((name, copy_of(&of)?))).collect();
    copies.retain(|(name, copy)| !resolve_indirection(forms, name, *copy));

    let comparison = Comparison::of(forms, level, &copies, structors.likely_pairs(&listed));
    let crossed = comparison.crossed();
    let verdicts: HashMap<_, _> =
        comparison.pairs.iter().map(|pair| (pair.copy, (pair.symbol, pair.verdict))).collect();
    crossed.into_iter().for_each(|symbol| forms.symbols[symbol].is_crossed = true);

    let (mut heirs, mut new) = (Vec::new(), Vec::new());
    for (name, copy) in copies {
        match verdicts.get(&copy) {
            Some(&(symbol, verdict)) if gives_way(forms, symbol, copy, verdict, level) => {
                let form = forms.symbols[symbol].forms.last_mut().expect("a symbol has a form");
                form.last = level;
                heirs.push([copy, form.value]);
            }
            Some(&(symbol, verdict)) => {
                forms.add_form(symbol, copy, level, verdict == Verdict::Continues);
                new.push(symbol);
            }
            None => new.push(forms.add_symbol(name, copy, level)),
        }
    }
    new.into_iter().for_each(|symbol| admit(forms, symbol));
    let by_copy: HashMap<_, _> = heirs.iter().map(|&[copy, heir]| (copy, heir)).collect();
    let resolve = |copy| by_copy.get(&copy).copied().unwrap_or(copy);
    structors.add_level(listed, resolve);
    forms.aliases.extend(aliases.into_iter().map(|(name, copy)| (level, name, resolve(copy))));

    for &[copy, heir] in &heirs {
        // Another file's definition may be the one that the linker keeps.
        if copy.alignment() > heir.alignment() && ir::is_emitted(heir) && !heir.is_one_definition()
        {
            heir.set_alignment(copy.alignment());
        }
        copy.give_way_to(heir);
    }
    // Literals come before those that refer to them.
    literals.iter().rev().for_each(|(_, literal)| _ = literal.erase_if_unused());
    module.replace_symbols(&heirs);
    heirs.iter().for_each(|[copy, _]| _ = copy.erase_if_unused());
    Some(())
}

/// A level only declares its ifuncs and weak aliases, so the baseline's serve.
fn resolve_indirection<'m>(forms: &Forms<'_, 'm>, name: &str, copy: Global<'m>) -> bool {
    let is_indirect = |own: &Global| !own.is_variable() && own.as_function().is_none();
    let own = forms.cx.module.symbol(name).filter(|own| is_indirect(own) && copy.is_declaration());
    own.inspect(|own| copy.replace_uses_with(*own)).is_some() && copy.erase_if_unused()
}

/// Also says why, if a copy that differs cannot stand beside the form below it.
fn gives_way<'m>(
    forms: &Forms<'_, 'm>,
    symbol: usize,
    copy: Global<'m>,
    verdict: Verdict,
    level: usize,
) -> bool {
    let (name, form) = (&forms.symbols[symbol].name, forms.symbols[symbol].latest());
    let target = &forms.target(level).name;
    // The front end's markers mean the same everywhere.
    if verdict == Verdict::Same
        || (name.starts_with(names::RESERVED.text) && !is_defined_function(copy))
    {
        return true;
    }
    if let Some((function, cause)) =
        form.value.as_function().and_then(|it| Some((it, obstacle::to_copy(it)?)))
        && verdict == Verdict::Continues
    {
        let name = symbols::signature(name);
        let message = format!(
            "-fclone-reparse: '{name}' keeps its code for a lower level at {target}, because {cause}"
        );
        function.report(Severity::Warning, &message);
        return true;
    }
    let layout = |level| forms.layouts.number(name, level);
    if verdict == Verdict::Apart && layout(form.last) == layout(level) && is_one(form.value, copy) {
        refuse(
            forms.cx,
            name,
            form.value,
            &format!("{} at {target}", difference(copy, form.value)),
        );
    }
    false
}

fn is_defined_function(symbol: Global) -> bool {
    symbol.as_function().is_some() && !symbol.is_declaration()
}

/// Whether other files know both by one name, and could not tell them apart.
fn is_one(form: Global, copy: Global) -> bool {
    let is_mutable = |it: Global| it.is_variable() && !it.is_constant_variable();
    // A table of labels belongs to one copy of a function, and nothing else can use it.
    let is_shared = |it: Global| {
        !it.is_local()
            && (is_mutable(it) || !it.is_discardable())
            && !it.initializer().is_some_and(holds_label)
    };
    // A level may have its own definition of a function that the others import.
    let is_own = form.is_declaration() && is_defined_function(copy);
    is_shared(form) && is_shared(copy) && !is_own
}

fn holds_label(constant: Value) -> bool {
    constant.is_block_address()
        || (constant.as_global().is_none() && constant.operands().any(holds_label))
}

/// The one variable that two initial values name, if they read the same but for it.
fn points_to_split<'m>(copy: Global<'m>, form: Global<'m>) -> Option<String> {
    let named = copy.reads_like(form)?.into_iter().map(|reference| reference.other);
    let mut variables = named.filter(|it| it.is_variable() && !it.is_literal());
    let only = variables.next().filter(|&first| variables.all(|other| other == first))?;
    Some(only.name())
}

fn difference<'m>(copy: Global<'m>, form: Global<'m>) -> String {
    let bytes = |it: Global| it.module().bits_of(it.value_type()).unwrap_or(0) / 8;
    if copy.is_variable() != form.is_variable() {
        "is another kind of symbol".to_owned()
    } else if !copy.is_variable() {
        "takes its parameters or gives its result in other registers or at another alignment"
            .to_owned()
    } else if !ir::is_emitted(form) {
        "is defined only".to_owned()
    } else if bytes(copy) != bytes(form) {
        format!("has {} bytes instead of {}", bytes(copy), bytes(form))
    } else if let Some(split) = points_to_split(copy, form) {
        format!("points to '{}', which has another layout or value", symbols::signature(&split))
    } else {
        "has another initial value".to_owned()
    }
}

/// Takes note of a symbol's newest form.
fn admit(forms: &Forms, symbol: usize) {
    let (name, form) = (&forms.symbols[symbol].name, forms.symbols[symbol].latest());
    let target = forms.target(form.first);
    if let Some(function) = form.value.as_function().filter(|it| !it.is_declaration()) {
        function.set_fact(names::PARSED_FOR, &target.name);
    } else if let Some(section) = form.value.section().filter(|it| is_walked(it, form.value)) {
        let fault = format!(
            "would be in the section '{section}' on every CPU, but is written so only for {}",
            target.name
        );
        refuse(forms.cx, name, form.value, &fault);
    } else if forms.symbols[symbol].forms.len() > 1
        && form.value.is_variable()
        && is_named_in_assembly(name, form.value)
    {
        refuse(
            forms.cx,
            name,
            form.value,
            &format!("differs at {}, and assembly names it", target.name),
        );
    }
}

/// Only a variable that is marked `used` can be, and few are.
fn is_named_in_assembly(name: &str, variable: Global) -> bool {
    let is_list = |user: Value| {
        user.as_global().is_some_and(|it| it.linkage() == Linkage::LLVMAppendingLinkage)
    };
    let is_used = variable
        .users()
        .into_iter()
        .filter(|it| it.is_constant())
        .flat_map(Value::users)
        .any(is_list);
    let has_name = |text: String| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    };
    let calls = || variable.module().definitions().into_iter().flat_map(Function::calls);
    is_used && calls().filter_map(|call| call.called_value()?.as_inline_asm()).any(has_name)
}

/// Whether start-up code, or the program, may come upon a variable by walking its section.
fn is_walked(section: &str, variable: Global) -> bool {
    let has_bounds = section.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_llvms = section.starts_with("__llvm_") || section.starts_with("llvm.");
    ir::is_emitted(variable) && !is_llvms && (has_bounds || leads_to_code(variable))
}

fn leads_to_code(variable: Global) -> bool {
    let (mut open, mut seen) = (vec![variable], HashSet::new());
    while let Some(symbol) = open.pop() {
        if symbol.as_function().is_some() {
            return true;
        }
        open.extend(symbol.references().filter(|next| seen.insert(*next)));
    }
    false
}
