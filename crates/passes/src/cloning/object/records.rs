//! Leaves a record of each version, and of each function with a target of its own.

use tailor_llvm::Function;
use tailor_model::record::{Record, SECTION, TARGETS_SECTION};
use tailor_model::stable_hash;
use tailor_model::target::{DEFAULT, Target};

use crate::arch::Machine;
use crate::family::Family;
use crate::ir::{Facts, names};
use crate::pass::Context;

/// With this metadata, the back end writes a function's address and size, and then our bytes.
pub(super) const ADDRESS_AND_SIZE: &str = "pcsections";

/// The record of a function's version for a target, or else of its fallback, at the first position.
pub fn describe(
    machine: &Machine,
    function: Function,
    unit: &str,
    target: Option<&Target>,
    reason: &str,
) -> Record {
    Record {
        function: symbol(function),
        unit: if function.is_local() { unit } else { "" }.to_owned(),
        architecture: machine.arch.name.to_owned(),
        target: target.map_or(DEFAULT, |target| &target.name).to_owned(),
        needs: machine.arch.spell(target.map(|target| target.features).unwrap_or_default()),
        reason: reason.to_owned(),
        ..Record::default()
    }
}

pub fn of_family(machine: &Machine, family: &Family, unit: &str) {
    for (position, body) in family.bodies().enumerate() {
        let target = family.versions.get(position).map(|version| &version.target);
        let record = describe(machine, family.entry, unit, target, &family.reason);
        attach(body, SECTION, &Record { position, ..record });
    }
}

/// A function with cloned loops is their fallback.
pub fn of_host(machine: &Machine, host: Function, unit: &str, position: usize, reason: &str) {
    attach(host, SECTION, &Record { position, ..describe(machine, host, unit, None, reason) });
}

pub fn of_loop(clone: Function, record: Record, position: usize, number: usize) {
    attach(clone, SECTION, &Record { position, loop_number: Some(number), ..record });
}

/// Records the functions that are no clone of anything, yet may use more than the baseline.
pub fn of_targets(cx: &Context) {
    let Some(machine) = cx.machine() else { return };
    let baseline = cx.baseline(machine);
    for function in cx.module.definitions() {
        let (needs, sections) = (machine.features_of(function), sections(function));
        let is_clone = sections.iter().any(|name| name == SECTION)
            && function.fact(names::VERSION).is_some_and(|version| version != DEFAULT);
        if !baseline.contains(needs)
            && !is_clone
            && !sections.iter().any(|name| name == TARGETS_SECTION)
        {
            let record = Record {
                architecture: machine.arch.name.to_owned(),
                needs: machine.arch.spell(needs),
                ..Record::default()
            };
            attach(function, TARGETS_SECTION, &record);
        }
    }
}

pub(super) fn symbol(function: Function) -> String {
    function.name().trim_start_matches('\x01').to_owned()
}

/// The sections in which a function has records.
pub(super) fn sections(function: Function) -> Vec<String> {
    let parts = function.metadata(ADDRESS_AND_SIZE).map(|node| node.operands()).unwrap_or_default();
    parts.into_iter().filter_map(|part| part.as_text()).collect()
}

fn attach(function: Function, section: &str, record: &Record) {
    let module = function.module();
    let mut parts =
        function.metadata(ADDRESS_AND_SIZE).map(|node| node.operands()).unwrap_or_default();
    let bytes = module.metadata_node(&[module.bytes(&record.encode()).into()]);
    parts.extend([module.metadata_text(section), bytes]);
    function.set_metadata(ADDRESS_AND_SIZE, Some(module.metadata_node(&parts)));
}

/// Tells this file from others of a program, whichever folder it is built in.
pub fn unit(cx: &Context) -> String {
    let source = cx.module.source_name();
    let file = source.rsplit('/').next().unwrap_or_default().to_owned();
    let exported = cx.module.definitions().into_iter().filter(|function| !function.is_local());
    let names = exported.map(|function| function.name()).chain([file]);
    format!("{:08x}", stable_hash(names.flat_map(String::into_bytes)) >> 32)
}
