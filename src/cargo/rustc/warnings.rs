//! What a crate asks for and cannot have.

use std::env;

use anyhow::Result;

use super::unit::Unit;
use crate::cargo::messages::Message;
use crate::cargo::session::Session;

/// What rustc writes before the passes run.
const EARLY_OUTPUTS: [&str; 4] = ["asm", "llvm-ir", "llvm-bc", "obj"];

pub fn of_flags(unit: &Unit, session: &Session) -> Result<Vec<Message>> {
    let (options, name) = (session.options()?, unit.name());
    let mut texts = Vec::new();
    if env::var_os("CARGO_PRIMARY_PACKAGE").is_none() || !session.has_passes {
        return Ok(Vec::new());
    }
    if !session.has_read_manifest && has_settings() {
        texts.push(format!("the metadata.tailor of '{name}' is not read for a download; pass its settings as flags, or use --path"));
    }
    if unit.is_optimized() {
        texts.extend(EARLY_OUTPUTS.iter().filter(|kind| unit.emits(kind)).map(|kind| {
            format!("--emit={kind} shows '{name}' before tailor clones and vectorizes it")
        }));
    } else {
        let unreached = |flag| format!("{flag} does not reach '{name}' at opt-level 0");
        let differs = |flag| unreached(flag) + ", so results differ from a release build's";
        texts.extend(options.fp.flags_on().map(differs));
        texts.extend((!options.hotspots.is_empty()).then(|| unreached("-fhotspot")));
    }
    Ok(texts.into_iter().map(Message::warning).collect())
}

fn has_settings() -> bool {
    let text =
        env::var_os("CARGO_MANIFEST_PATH").and_then(|path| std::fs::read_to_string(path).ok());
    let manifest = text.and_then(|text| text.parse::<toml::Table>().ok()).unwrap_or_default();
    let table = |scope| manifest.get(scope)?.get("metadata")?.get("tailor");
    table("package").or(table("workspace")).is_some()
}
