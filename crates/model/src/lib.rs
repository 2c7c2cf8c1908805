//! tailor's options, targets and rules, as plain values. Nothing here knows LLVM or does I/O.

pub mod arch;
pub mod features;
pub mod fp;
pub mod function_options;
pub mod ir;
pub mod journal;
pub mod julia;
pub mod opencl;
pub mod options;
pub mod packs;
pub mod record;
pub mod reparse;
pub mod rust;
pub mod symbols;
pub mod target;

/// The candidate that a mistyped name most likely means, as a phrase to end a message with.
pub fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let distance = |name: &str| strsim::damerau_levenshtein(&typed.to_lowercase(), name);
    candidates
        .into_iter()
        .min_by_key(|name| distance(name))
        .filter(|name| distance(name) <= typed.len().div_ceil(3))
        .map_or_else(String::new, |name| format!("; did you mean '{name}'?"))
}

/// A hash that is the same in every build and on every machine (FNV-1a).
pub fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// The items of a comma-separated list.
fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// Joins two comma-separated lists.
pub fn joined(first: &str, second: &str) -> String {
    let comma = if first.is_empty() || second.is_empty() { "" } else { "," };
    [first, comma, second].concat()
}

/// Splits a flag's value at the commas that are not inside brackets, so that `f<int, 2>` stays whole.
fn list(flag: &str, value: Option<&str>) -> Result<Vec<String>, String> {
    let mut depth = 0_u32;
    let at_top_comma = |c| {
        match c {
            '<' | '(' => depth += 1,
            '>' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    };
    let items = value.unwrap_or_default().split(at_top_comma).map(str::trim);
    let items: Vec<_> = items.filter(|item| !item.is_empty()).map(str::to_owned).collect();
    if items.is_empty() {
        return Err(format!("'{flag}=' needs a comma-separated list of names"));
    }
    Ok(items)
}
