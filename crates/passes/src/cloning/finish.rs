//! Completes each family for the linker, for `tailor inspect` and for `-Rpass=tailor`.

use tailor_llvm::plugin::Phase;
use tailor_llvm::{Function, Severity};
use tailor_model::record::{Record, SECTION};
use tailor_model::stable_hash;
use tailor_model::target::DEFAULT;

use super::automatic::SETTLED;
use super::family::{Families, Family};
use super::{hotspot, obstacle};
use crate::context::Context;
use crate::machine::Machine;
use crate::pipeline::{Pass, When};

pub const FINISH: Pass = Pass {
    name: "tailor-finish-clones",
    about: "Group clones for the linker, record them, and print remarks",
    when: When::Finishing,
    run,
};

/// The attribute that holds why a function was not cloned, until that is final.
const MISSED: &str = "tailor-missed";

/// Notes a cause, as a phrase that follows "because", for `-Rpass-missed=tailor`.
pub fn note_missed(function: Function, cause: &str) {
    if function.module().wants_remarks(Severity::Missed) {
        function.attributes().set(MISSED, cause);
    }
}

fn run(cx: &Context) {
    if let Some((families, machine)) = Families::any(cx) {
        let unit = format!("{:08x}", stable_hash(cx.module.source_name().bytes()) >> 32);
        for family in families.all.iter().filter(|family| family.is_dispatched()) {
            group(family);
            record(machine, family, if family.entry.is_local() { &unit } else { "" });
            remark(family);
            family.forget();
        }
    }
    let goes_to_link = matches!(cx.host.phase(), Phase::BeforeThinLink | Phase::BeforeFullLink);
    for function in cx.module.definitions() {
        if let Some(cause) =
            function.attributes().text(MISSED).filter(|_| !obstacle::is_cloned(function))
        {
            function.report(
                Severity::Missed,
                &format!("'{}' is not cloned because {cause}", hotspot::readable(function)),
            );
        }
        function.attributes().remove(MISSED);
        if goes_to_link {
            function.attributes().add(SETTLED);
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
    let module = family.entry.module();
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
        // With this metadata, the back end writes the function's address and size, then our bytes.
        let bytes = module.metadata_node(&[module.bytes(&record.encode()).into()]);
        body.set_metadata(
            "pcsections",
            Some(module.metadata_node(&[module.metadata_text(SECTION), bytes])),
        );
    }
}

fn remark(family: &Family) {
    if family.entry.module().wants_remarks(Severity::Passed) {
        let targets: Vec<_> =
            family.versions.iter().rev().map(|version| version.target.name.as_str()).collect();
        let name = hotspot::readable(family.entry);
        family.fallback.report(
            Severity::Passed,
            &format!("'{name}' is cloned for {} because {}", targets.join(", "), family.reason),
        );
    }
}
