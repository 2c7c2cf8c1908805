//! Leaves a record of each version, and of each function with a target of its own.

use tailor_llvm::{Builder, Function};
use tailor_model::features::FeatureSet;
use tailor_model::record::{Record, SECTION, TARGETS_SECTION};
use tailor_model::stable_hash;
use tailor_model::target::DEFAULT;

use super::symbols::is_only_dispatched;
use crate::arch::Machine;
use crate::family::Family;
use crate::ir::{self, Facts, names};
use crate::pass::Context;

/// With this metadata, the back end writes a function's address and size, and then our bytes.
const ADDRESS_AND_SIZE: &str = "pcsections";

pub fn of_family(cx: &Context, machine: &Machine, family: &Family, unit: &str) {
    for (position, body) in family.bodies().enumerate() {
        let target = family.versions.get(position).map(|version| &version.target);
        let needs = target.map(|target| target.features).unwrap_or_default();
        let record = Record {
            function: symbol(family.entry),
            unit: unit.to_owned(),
            architecture: machine.arch.name.to_owned(),
            position,
            target: target.map_or(DEFAULT, |target| &target.name).to_owned(),
            needs: machine.arch.spell(needs),
            reason: family.reason.clone(),
        };
        attach(cx, body, SECTION, &record, is_only_dispatched(family, body));
    }
}

/// Records the functions that are no clone of anything, yet may use more than the baseline.
pub fn of_targets(cx: &Context) {
    let Some(machine) = cx.machine() else { return };
    let baseline = cx.baseline(machine);
    for function in cx.module.definitions() {
        let (needs, sections) = (machine.features_of(function), sections(function));
        let is_clone = sections.iter().any(|name| name == SECTION)
            && function.fact(names::VERSION).as_deref() != Some(DEFAULT);
        if !baseline.contains(needs)
            && !is_clone
            && !sections.iter().any(|name| name == TARGETS_SECTION)
        {
            let record = of_target(machine, needs);
            attach(cx, function, TARGETS_SECTION, &record, function.attributes().has("noinline"));
        }
    }
}

fn of_target(machine: &Machine, needs: FeatureSet) -> Record {
    Record {
        architecture: machine.arch.name.to_owned(),
        needs: machine.arch.spell(needs),
        ..Record::default()
    }
}

fn symbol(function: Function) -> String {
    function.name().trim_start_matches('\x01').to_owned()
}

/// The sections in which a function has records.
fn sections(function: Function) -> Vec<String> {
    let parts = function.metadata(ADDRESS_AND_SIZE).map(|node| node.operands()).unwrap_or_default();
    parts.into_iter().filter_map(|part| part.as_text()).collect()
}

/// `stays_whole` says that no link will inline the function.
fn attach(cx: &Context, function: Function, section: &str, record: &Record, stays_whole: bool) {
    let module = function.module();
    let mut parts =
        function.metadata(ADDRESS_AND_SIZE).map(|node| node.operands()).unwrap_or_default();
    let bytes = module.metadata_node(&[module.bytes(&record.encode()).into()]);
    parts.extend([module.metadata_text(section), bytes]);
    function.set_metadata(ADDRESS_AND_SIZE, Some(module.metadata_node(&parts)));
    if ir::is_emitted(*function) && (stays_whole || !cx.host.phase().precedes_link()) {
        anchor(cx, function, section);
    }
}

/// Has the function refer to its record, by a relocation that changes no byte. The record's section
/// says which code it belongs to, but gold and mold keep only what is referred to.
fn anchor(cx: &Context, function: Function, section: &str) -> Option<()> {
    // The assembler knows that section by the name of the code's, so the name must be certain.
    let code = function.section().unwrap_or_else(|| usual_section(cx, function));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._".contains(c);
    (code.starts_with(".text") && code.chars().all(is_plain)).then_some(())?;
    function.set_section(&code);
    // `?` stands for the function's own group.
    let text = format!(
        ".pushsection {section},\"awo?\",%progbits,{code}\n\
         .Ltailor.record${{:uid}}:\n\
         .popsection\n\
         .reloc ., BFD_RELOC_NONE, .Ltailor.record${{:uid}}"
    );
    let first = function.blocks().next()?.insts().find(|inst| inst.room_type().is_none())?;
    let call = Builder::before(first).assemble(&text, "", cx.module.void(), &[], true);
    call.attributes().copy("strictfp", function.attributes());
    Some(())
}

/// The section that LLVM would give a function which names none.
fn usual_section(cx: &Context, function: Function) -> String {
    let has = |name| function.attributes().has(name);
    let counted = function.entry_count().filter(|_| cx.profile().is_some());
    let heat = match counted {
        _ if has("cold") => ".unlikely",
        _ if has("hot") => ".hot",
        Some(0) => ".unlikely",
        // With a profile, only what is hot has clones.
        Some(_) if function.has_fact(names::VERSION) => ".hot",
        _ => "",
    };
    let is_apart =
        cx.host.has_function_sections() || function.has_comdat() || cx.host.phase().precedes_link();
    match heat {
        _ if is_apart => format!(".text{heat}.{}", symbol(function)),
        "" => ".text".to_owned(),
        _ => format!(".text{heat}."),
    }
}

/// Tells this file from others of a program, whichever folder it is built in.
pub fn unit(cx: &Context) -> String {
    let source = cx.module.source_name();
    let file = source.rsplit('/').next().unwrap_or_default().to_owned();
    let exported = cx.module.definitions().into_iter().filter(|function| !function.is_local());
    let names = exported.map(|function| function.name()).chain([file]);
    format!("{:08x}", stable_hash(names.flat_map(String::into_bytes)) >> 32)
}
