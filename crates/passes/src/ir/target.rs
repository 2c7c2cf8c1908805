//! The attributes that make up a function's target.

use tailor_llvm::Function;

const CPU: &str = "target-cpu";
const FEATURES: &str = "target-features";
const TUNING: &str = "tune-cpu";
const PREFERRED_WIDTH: &str = "prefer-vector-width";
const LEGAL_WIDTH: &str = "min-legal-vector-width";

pub const ATTRIBUTES: [&str; 4] = [CPU, FEATURES, TUNING, PREFERRED_WIDTH];

/// The attributes that protect all of a program's branches and returns.
pub const PROTECTIONS: [&str; 4] = [
    "fn_ret_thunk_extern",
    "branch-target-enforcement",
    "sign-return-address",
    "sign-return-address-key",
];

pub fn cpu(function: Function) -> Option<String> {
    function.attributes().text(CPU)
}

pub fn set_cpu(function: Function, cpu: &str) {
    function.attributes().set(CPU, cpu);
}

/// A list such as `+avx2,-fma`.
pub fn features(function: Function) -> Option<String> {
    function.attributes().text(FEATURES)
}

pub fn set_features(function: Function, list: &str) {
    function.attributes().set(FEATURES, list);
}

/// The features that the list has with this sign.
pub fn listed(function: Function, sign: char) -> Vec<String> {
    let list = features(function).unwrap_or_default();
    list.split(',').filter_map(|flag| flag.strip_prefix(sign)).map(str::to_owned).collect()
}

/// Adds features to the end of the list, where they outrank the others.
pub fn append(function: Function, sign: char, names: impl IntoIterator<Item = impl AsRef<str>>) {
    let own = features(function).filter(|own| !own.is_empty());
    let added = names.into_iter().map(|name| format!("{sign}{}", name.as_ref()));
    set_features(function, &own.into_iter().chain(added).collect::<Vec<_>>().join(","));
}

pub fn tuning(function: Function) -> Option<String> {
    function.attributes().text(TUNING)
}

pub fn set_tuning(function: Function, cpu: &str) {
    function.attributes().set(TUNING, cpu);
}

pub fn has_preferred_width(function: Function) -> bool {
    function.attributes().has(PREFERRED_WIDTH)
}

/// Whether the function's own tuning asks for narrower vectors.
pub fn shuns_width(function: Function, bits: u32) -> bool {
    let preferred = function.attributes().text(PREFERRED_WIDTH);
    preferred.and_then(|text| text.parse::<u32>().ok()).is_some_and(|preferred| preferred < bits)
}

pub fn set_preferred_width(function: Function, bits: &str) {
    function.attributes().set(PREFERRED_WIDTH, bits);
}

/// Says that the function needs no vector wider than this. Without that, any width is legal.
pub fn set_legal_width(function: Function, bits: u64) {
    function.attributes().set(LEGAL_WIDTH, &bits.to_string());
}

/// Keeps the back end from splitting vectors of this width where the tuning prefers narrower ones.
pub fn make_legal(function: Function, bits: u64) {
    if let Some(now) = function.attributes().text(LEGAL_WIDTH).and_then(|now| now.parse().ok()) {
        set_legal_width(function, bits.max(now));
    }
}

pub fn copy(to: Function, from: Function) {
    ATTRIBUTES.into_iter().for_each(|name| to.attributes().copy(name, from.attributes()));
}

pub fn is_same(left: Function, right: Function) -> bool {
    ATTRIBUTES.iter().all(|name| left.attributes().text(name) == right.attributes().text(name))
}
