//! Completes each family for the linker, for `tailor inspect` and for `-Rpass=tailor`.

use tailor_llvm::{Function, Inst, Severity};
use tailor_model::target::Target;

use crate::cloning::object::{anchors, coff, records, symbols};
use crate::family::Families;
use crate::ir::{Facts, is_cloned, names, readable};
use crate::pass::{Context, Pass, When};

pub const FINISH: Pass = Pass {
    name: "tailor-finish-clones",
    about: "Group clones for the linker, record them, and print remarks",
    when: When::Finishing,
    run,
};

/// Notes a cause, as a phrase that follows "because", for `-Rpass-missed=tailor`.
pub fn note_missed(function: Function, cause: &str) {
    let has_parses = function.has_fact(names::PARSED_FOR) || function.has_fact(names::REPLACED_AT);
    if function.module().wants_remarks(Severity::Missed) && !has_parses {
        function.set_fact(names::MISSED, &cause.to_owned());
    }
}

fn run(cx: &Context) {
    let goes_to_link = cx.host.phase().precedes_link();
    if let Some((families, machine)) = Families::any(cx) {
        let unit = records::unit(cx);
        for family in families.all.iter().filter(|family| family.is_dispatched()) {
            symbols::group(family);
            symbols::set_bodies_apart(family);
            records::of_family(machine, family, &unit);
            symbols::export_as_clang(machine, family);
            // No other file calls these, and this one has been through the inliner.
            for body in family.bodies().filter(|_| goes_to_link) {
                body.attributes().remove("alwaysinline");
                body.attributes().add("noinline");
            }
            if cx.module.wants_remarks(Severity::Passed) {
                let targets = family.versions.iter().map(|version| &version.target);
                family
                    .fallback
                    .report(Severity::Passed, &success(family.entry, targets, &family.reason));
            }
            family.forget();
        }
    }
    records::of_targets(cx);
    if cx.platform().triple.is_mingw {
        coff::place_records(cx.module);
    } else if goes_to_link {
        anchors::add_for_link(cx.module);
    }
    for function in cx.module.definitions() {
        if let Some(cause) = function.fact(names::MISSED).filter(|_| !is_cloned(function)) {
            function.report(
                Severity::Missed,
                &format!("'{}' is not cloned because {cause}", readable(function)),
            );
        }
        function.remove_fact(names::MISSED);
        function.remove_fact(names::UNASKED);
        function.remove_fact(names::WARNS_AS);
        if goes_to_link {
            function.add_fact(names::SETTLED);
        }
    }
}

/// Says at a place that this function, or a loop of it, is cloned. `targets` are in the order of dispatch.
pub fn remark(place: Inst, function: Function, targets: &[Target], reason: &str) {
    if function.module().wants_remarks(Severity::Passed) {
        place.report(Severity::Passed, &success(function, targets.iter(), reason));
    }
}

fn success<'t>(
    function: Function,
    targets: impl DoubleEndedIterator<Item = &'t Target>,
    reason: &str,
) -> String {
    let targets: Vec<_> = targets.rev().map(|target| target.name.as_str()).collect();
    format!("'{}' is cloned for {} because {reason}", readable(function), targets.join(", "))
}
