//! Finds the hotspots that match nothing. No crate can tell alone, so each notes what it has.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::slice::from_ref;

use anyhow::Result;
use object::{Object, ObjectSymbol, SymbolKind};
use tailor_model::symbols;

use super::inputs::Member;
use super::messages::Message;
use super::session::Session;

fn folder(session: &Session) -> PathBuf {
    session.folder.join(format!(".hotspots-{}", session.fingerprint))
}

/// Those of the hotspots that name a function in these objects.
pub fn among<'a>(
    hotspots: &[String],
    members: impl IntoIterator<Item = &'a Member>,
) -> BTreeSet<String> {
    let files = members.into_iter().filter_map(|member| object::File::parse(&*member.data).ok());
    let mut found = BTreeSet::new();
    for file in files.take_while(|_| !hotspots.is_empty()) {
        let functions =
            file.symbols().filter(|it| it.kind() == SymbolKind::Text && !it.is_undefined());
        for symbol in functions.filter_map(|function| function.name().ok()) {
            let names = |name: &&String| symbols::is_named(from_ref(name), symbol);
            found.extend(hotspots.iter().filter(names).cloned());
        }
    }
    found
}

/// `output` is a name that only one product of the build has.
pub fn note<'a>(
    session: &Session,
    output: &str,
    members: impl IntoIterator<Item = &'a Member>,
) -> Result<()> {
    let hotspots = session.options()?.hotspots;
    if !hotspots.is_empty() {
        fs::create_dir_all(folder(session))?;
        fs::write(folder(session).join(output), serde_json::to_vec(&among(&hotspots, members))?)?;
    }
    Ok(())
}

/// Says nothing if the build has made no code.
pub fn report_unmatched(session: &Session) -> Result<()> {
    let Ok(notes) = fs::read_dir(folder(session)) else { return Ok(()) };
    let mut matched = BTreeSet::new();
    for note in notes {
        matched.extend(serde_json::from_slice::<Vec<String>>(&fs::read(note?.path())?)?);
    }
    for name in session.options()?.hotspots.iter().filter(|&name| !matched.contains(name)) {
        let text = format!(
            "the hotspot '{name}' matches no function; one that rustc inlines needs #[inline(never)]"
        );
        Message::warning(text).print(false);
    }
    Ok(())
}
