//! Completes each family for the linker, for `tailor inspect` and for `-Rpass=tailor`.

use tailor_llvm::{Function, Severity};
use tailor_model::record::{Record, SECTION, TARGETS_SECTION};
use tailor_model::stable_hash;
use tailor_model::target::DEFAULT;

use crate::arch::Machine;
use crate::family::{Families, Family};
use crate::ir::{Facts, is_cloned, names, readable};
use crate::pass::{Context, Pass, When};

pub const FINISH: Pass = Pass {
    name: "tailor-finish-clones",
    about: "Group clones for the linker, record them, and print remarks",
    when: When::Finishing,
    run,
};

/// With this metadata, the back end writes a function's address and size, and then our bytes.
const ADDRESS_AND_SIZE: &str = "pcsections";

/// Notes a cause, as a phrase that follows "because", for `-Rpass-missed=tailor`.
pub fn note_missed(function: Function, cause: &str) {
    if function.module().wants_remarks(Severity::Missed) {
        function.set_fact(names::MISSED, &cause.to_owned());
    }
}

fn run(cx: &Context) {
    if let Some((families, machine)) = Families::any(cx) {
        let unit = unit(cx);
        for family in families.all.iter().filter(|family| family.is_dispatched()) {
            group(family);
            record(machine, family, if family.entry.is_local() { &unit } else { "" });
            remark(family);
            family.forget();
        }
    }
    record_targets(cx);
    let goes_to_link = cx.host.phase().precedes_link();
    for function in cx.module.definitions() {
        if let Some(cause) = function.fact(names::MISSED).filter(|_| !is_cloned(function)) {
            function.report(
                Severity::Missed,
                &format!("'{}' is not cloned because {cause}", readable(function)),
            );
        }
        function.remove_fact(names::MISSED);
        if goes_to_link {
            function.add_fact(names::SETTLED);
        }
    }
}

/// Lets the linker drop a body along with its entry, unless other code calls it directly:
/// that body must outlive the linker's choice of another file's copy of the entry.
fn group(family: &Family) {
    for body in family.bodies().filter(|_| family.entry.has_comdat()) {
        let mut callers = body.call_sites().into_iter().map(|call| call.function());
        if callers.all(|caller| caller == family.entry || caller == body) {
            body.join_comdat_of(*family.entry);
        }
    }
}

fn record(machine: &Machine, family: &Family, unit: &str) {
    for (position, body) in family.bodies().enumerate() {
        let target = family.versions.get(position).map(|version| &version.target);
        let needs = target.map(|target| target.features).unwrap_or_default();
        let record = Record {
            function: family.entry.name().trim_start_matches('\x01').to_owned(),
            unit: unit.to_owned(),
            architecture: machine.arch.name.to_owned(),
            position,
            target: target.map_or(DEFAULT, |target| &target.name).to_owned(),
            needs: machine.arch.spell(needs),
            reason: family.reason.clone(),
        };
        attach(body, SECTION, &record);
    }
}

/// Records the functions that are no version of anything, yet may use more than the baseline.
fn record_targets(cx: &Context) {
    let Some(machine) = cx.machine() else { return };
    let (cpu, features) = cx.host.default_target();
    let baseline = machine.enabled(cpu, features);
    for function in cx.module.definitions() {
        let needs = machine.features_of(function);
        if !baseline.contains(needs) && function.metadata(ADDRESS_AND_SIZE).is_none() {
            let record = Record {
                architecture: machine.arch.name.to_owned(),
                needs: machine.arch.spell(needs),
                ..Record::default()
            };
            attach(function, TARGETS_SECTION, &record);
        }
    }
}

fn attach(function: Function, section: &str, record: &Record) {
    let module = function.module();
    let bytes = module.metadata_node(&[module.bytes(&record.encode()).into()]);
    function.set_metadata(
        ADDRESS_AND_SIZE,
        Some(module.metadata_node(&[module.metadata_text(section), bytes])),
    );
}

/// Tells this file from others of a program, whichever folder it is built in.
fn unit(cx: &Context) -> String {
    let source = cx.module.source_name();
    let file = source.rsplit('/').next().unwrap_or_default().to_owned();
    let exported = cx.module.definitions().into_iter().filter(|function| !function.is_local());
    let names = exported.map(|function| function.name()).chain([file]);
    format!("{:08x}", stable_hash(names.flat_map(String::into_bytes)) >> 32)
}

fn remark(family: &Family) {
    if family.entry.module().wants_remarks(Severity::Passed) {
        let targets: Vec<_> =
            family.versions.iter().rev().map(|version| version.target.name.as_str()).collect();
        let name = readable(family.entry);
        family.fallback.report(
            Severity::Passed,
            &format!("'{name}' is cloned for {} because {}", targets.join(", "), family.reason),
        );
    }
}
