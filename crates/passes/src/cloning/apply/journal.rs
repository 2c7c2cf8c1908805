//! Tells `tailor report` of the loops that might gain and get no clone.

use tailor_model::journal::Note;

use crate::cloning::decide::automatic::{Planner, is_open};
use crate::cloning::decide::cures;
use crate::family::Families;
use crate::ir::{Facts, names, readable};
use crate::pass::{self, Context, Pass, When};

pub const JOURNAL: Pass = Pass {
    name: "tailor-note-misses",
    about: "Note for tailor report the loops that an obstacle keeps from their clones",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    let Some(machine) = cx.options.journal.as_ref().and_then(|_| cx.machine()) else { return };
    let defaults = machine.default_targets(cx.options).unwrap_or_default();
    let planner =
        Planner { cx, machine, families: &Families::of(cx, machine), defaults: &defaults };
    let open = cx.module.definitions().into_iter().filter(|&it| {
        is_open(it) && !it.has_fact(names::PARSED_FOR) && it.blocks().nth(1).is_some()
    });
    for function in open {
        // The build must come out as it would without the report.
        let copy = function.duplicate();
        cx.run(copy, "loop-simplify,lcssa");
        for (place, cause, work) in planner.misses(copy) {
            let (file, line) = place.source_line().unwrap_or((cx.module.source_name(), 0));
            #[allow(
                clippy::cast_possible_truncation,
                clippy::cast_sign_loss,
                reason = "it saturates"
            )]
            let note = Note::Missed {
                place: pass::place(&file, line),
                function: readable(function),
                cause: cause.to_owned(),
                cure: cures::of(cause).to_owned(),
                work: work as u64,
            };
            pass::note(&note).unwrap_or_else(|error| {
                cx.module.error(&format!("cannot write to the report's journal: {error}"))
            });
        }
        copy.erase_if_unused();
    }
}
