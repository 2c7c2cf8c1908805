//! Finds the symbols that expose a layout which differs by level, and says what that costs.

use std::collections::BTreeSet;

use tailor_model::reparse::{Boundary, Change, Exposure, Layouts, Survey};
use tailor_model::symbols;
use tailor_model::target::Target;

use super::Fault;
use super::levels::Levels;
use super::request::Request;
use crate::clang::Complaint;

/// A type or a trait is cut to so many characters in a message.
const MAX_PHRASE: usize = 120;

/// `surveys` are the baseline's and then those of `targets`.
pub fn find(
    request: &Request,
    levels: &Levels,
    targets: &[&Target],
    surveys: &[Survey],
) -> Result<Layouts, Fault> {
    let boundaries: Vec<_> =
        surveys.iter().map(|survey| Boundary::parse(&survey.boundary)).collect();
    let mut layouts = Layouts::new(levels.stamp());
    for (level, target) in (1..).zip(targets) {
        for below in 0..level {
            let between = &boundaries[below + 1..level];
            let mut changes = boundaries[below].changes(&boundaries[level]);
            changes.retain(|change| !between.iter().any(|it| it.place(change.symbol).is_some()));
            for change in changes {
                // Only the baseline's places are in this process.
                let place = boundaries[0].place(change.symbol).unwrap_or(0);
                let (name, cause) = (symbols::signature(change.symbol), cause(&change, target));
                if request.file.is_interface() {
                    let message = format!(
                        "-fclone-reparse: importers see only the baseline's '{name}', but {cause}; move that out of the module's interface"
                    );
                    return Err((place, message));
                }
                if change.exposure == Exposure::Merged {
                    let message = format!(
                        "-fclone-reparse: every file shares '{name}', but {cause}; define it in one \
                         source file, or compile this file with -fno-clone-reparse"
                    );
                    return Err((place, message));
                }
                if layouts.note(change.symbol, level, &target.name)
                    && change.exposure == Exposure::Exported
                {
                    let cure = change.culprit.map_or("", |_| "; if callers only hold pointers to that type, name it in -fclone-opaque");
                    let message = format!(
                        "-fclone-reparse: '{name}' is no longer exported, because {cause}{cure}"
                    );
                    request.report(Complaint::Warning, place, &message);
                }
            }
        }
    }
    let wide = boundaries[1..]
        .iter()
        .flat_map(Boundary::passing_wide)
        .filter(|_| levels.widens_registers());
    let plain = wide.filter(|symbol| layouts.number(symbol, 0).is_none()).collect::<BTreeSet<_>>();
    for (symbol, place) in plain.into_iter().filter_map(|it| Some((it, boundaries[0].place(it)?))) {
        let message = format!(
            "-fclone-reparse: '{}' passes a wide vector by value, in registers that a file which tests no \
             feature does not use; pass a pointer, unless the other side is built for that level",
            symbols::signature(symbol)
        );
        request.report(Complaint::Warning, place, &message);
    }
    Ok(layouts)
}

fn cause(change: &Change, target: &Target) -> String {
    let cut = |text: &str| match text.char_indices().nth(MAX_PHRASE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    };
    let ([below, here], subject) = (change.traits.map(cut), cut(change.culprit.unwrap_or("it")));
    format!("{subject} has {here} at {}, and {below} below that", target.name)
}
