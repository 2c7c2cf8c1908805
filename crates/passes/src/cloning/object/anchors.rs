//! Has each function refer to its records, by a relocation that changes no byte. A record's section
//! says which code it belongs to, but gold and mold keep only the sections that are referred to.

use std::collections::{HashMap, HashSet};

use tailor_llvm::pass::Sectioning;
use tailor_llvm::{Builder, Function, Module};
use tailor_model::arch::Triple;
use tailor_model::record::{SECTION, TARGETS_SECTION};

use super::records::{sections, symbol};
use crate::ir::{self, Facts, names};

/// The reference is inline assembly, which would hinder any later optimizer, so it comes last.
pub fn add_all(module: Module, sectioning: Sectioning) {
    // The sections of a function in parts are numbered, so no name could tell one.
    if sectioning != Sectioning::Blocks {
        add_to(candidates(module), sectioning == Sectioning::Functions);
    }
}

/// A link without these passes generates the code, so those functions that it will not inline get theirs now.
pub fn add_for_link(module: Module) {
    add_to(candidates(module).filter(|at| at.attributes().has("noinline")), true);
}

/// A name that the sections of several groups share, as `.text.startup` may, tells none of them.
fn candidates(module: Module<'_>) -> impl Iterator<Item = Function<'_>> {
    let mut groups: HashMap<_, HashSet<_>> = HashMap::new();
    for function in module.definitions() {
        if let Some(name) = function.section() {
            groups.entry(name).or_default().insert(function.comdat());
        }
    }
    let is_certain = move |at: &Function| at.section().is_none_or(|name| groups[&name].len() == 1);
    module.definitions().into_iter().filter(is_certain)
}

fn add_to<'m>(functions: impl Iterator<Item = Function<'m>>, has_function_sections: bool) {
    // A group is kept or dropped whole, and `mold -r` breaks one with two record sections of one name.
    let mut of_group = HashMap::new();
    for function in functions {
        add(function, || {
            let own = usual_section(function, has_function_sections);
            match function.comdat() {
                Some(group) => of_group.entry(group).or_insert(own).clone(),
                None => own,
            }
        });
    }
}

fn add(function: Function, usual_section: impl FnOnce() -> String) -> Option<()> {
    let mut records = sections(function);
    records.retain(|name| [SECTION, TARGETS_SECTION].contains(&name.as_str()));
    let is_due =
        !records.is_empty() && !function.has_fact(names::ANCHORED) && ir::is_emitted(*function);
    // A freestanding program's linker script may discard the records, which a reference would forbid.
    (is_due && !ir::is_freestanding(function)).then_some(())?;
    // The assembler knows a record's section by the name of the code's, so that name must be certain.
    let code = function.section().unwrap_or_else(usual_section);
    (code.starts_with(".text") && code.chars().all(is_plain)).then_some(())?;
    function.set_section(&code);
    function.add_fact(names::ANCHORED);
    let first = function.blocks().next()?.insts().find(|inst| inst.room_type().is_none())?;
    // A change of section drops the line that is waiting for its instruction, unless data has taken it.
    // Other assemblers would mark the code as data.
    let data =
        if Triple::parse(&function.module().triple()).isa.is_x86() { ".ascii \"\"\n" } else { "" };
    for section in records {
        // `?` stands for the function's own group.
        let text = format!(
            "{data}.pushsection {section},\"awo?\",%progbits,{code}\n\
             .Ltailor.record${{:uid}}:\n\
             .popsection\n\
             .reloc ., BFD_RELOC_NONE, .Ltailor.record${{:uid}}"
        );
        let call = Builder::before(first).unlocated().assemble(
            &text,
            "",
            function.module().void(),
            &[],
            true,
        );
        call.attributes().copy("strictfp", function.attributes());
    }
    Some(())
}

/// Any other character needs quotes, which GNU's assembler misreads in a record's directive.
fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._".contains(character)
}

fn plain(name: &str) -> String {
    let spell = |c: char| if is_plain(c) { c.to_string() } else { format!("_{:x}_", u32::from(c)) };
    name.chars().map(spell).collect()
}

/// The section that LLVM would give a function which names none.
fn usual_section(function: Function, has_function_sections: bool) -> String {
    let has = |name| function.attributes().has(name);
    let heat = match function.entry_count() {
        _ if has("cold") => ".unlikely",
        _ if has("hot") => ".hot",
        Some(0) => ".unlikely",
        // With a profile, only what is hot has clones.
        Some(_)
            if function.has_fact(names::VERSION) || function.has_fact(names::HAS_CLONED_LOOPS) =>
        {
            ".hot"
        }
        _ => "",
    };
    match heat {
        _ if has_function_sections || function.has_comdat() => {
            format!(".text{heat}.{}", plain(&symbol(function)))
        }
        "" => ".text".to_owned(),
        _ => format!(".text{heat}."),
    }
}
