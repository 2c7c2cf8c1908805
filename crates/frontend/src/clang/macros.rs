//! Macros. Clang keeps each one's history by source location, and saves it in a precompiled header.

use std::collections::BTreeMap;

use tailor_llvm::ffi::{Sink, Str};

use super::lists::Each;
use super::{File, Place};

/// A macro that is one word, and where it was defined. An undefined one is empty.
#[repr(C)]
pub struct MacroValue {
    pub word: Str<'static>,
    pub since: Place,
}

unsafe extern "C" {
    fn tailor_macro_define(file: File, name: Str, body: Str, at: Place);
    fn tailor_macro_define_as_source(file: File, name: Str, text: Str, at: Place);
    fn tailor_macro_undefine(file: File, name: Str, at: Place);
    fn tailor_macro_now(file: File, name: Str) -> MacroValue;
    fn tailor_macro_at(file: File, name: Str, at: Place) -> MacroValue;
    fn tailor_macro_history(file: File, name: Str, visit: Each<MacroValue>);
    fn tailor_macros_of_target(file: File, list: Str, definitions: Sink);
    fn tailor_macros_of_features(file: File, cpu: Str, features: Str, definitions: Sink);
}

impl File {
    /// Defines a macro as one token, which may hold any text, or as nothing.
    pub fn define(self, name: &str, body: &str, at: Place) {
        unsafe { tailor_macro_define(self, Str::new(name), Str::new(body), at) }
    }

    /// Defines a macro as `-D` would.
    pub fn define_as_source(self, name: &str, text: &str, at: Place) {
        unsafe { tailor_macro_define_as_source(self, Str::new(name), Str::new(text), at) }
    }

    pub fn undefine(self, name: &str, at: Place) {
        unsafe { tailor_macro_undefine(self, Str::new(name), at) }
    }

    /// Here and below, a macro that is imported from a module does not count.
    pub fn macro_now(self, name: &str) -> MacroValue {
        unsafe { tailor_macro_now(self, Str::new(name)) }
    }

    pub fn macro_at(self, name: &str, at: Place) -> MacroValue {
        unsafe { tailor_macro_at(self, Str::new(name), at) }
    }

    /// Every value that a macro has had, the latest first.
    pub fn macro_history(self, name: &str) -> Vec<MacroValue> {
        Each::collect(|visit| unsafe { tailor_macro_history(self, Str::new(name), visit) })
    }

    /// The macros that the file's target defines once these options are added. None, if it refuses them.
    pub fn target_macros(self, list: &str) -> BTreeMap<String, String> {
        definitions(|sink| unsafe { tailor_macros_of_target(self, Str::new(list), sink) })
    }

    /// The same for a CPU, unless that is empty, and a list such as `+avx2,+fma`.
    pub fn feature_macros(self, cpu: &str, features: &str) -> BTreeMap<String, String> {
        definitions(|sink| unsafe {
            tailor_macros_of_features(self, Str::new(cpu), Str::new(features), sink)
        })
    }
}

fn definitions(write: impl FnOnce(Sink)) -> BTreeMap<String, String> {
    let text = Sink::collect(write).concat();
    let definitions = text.lines().filter_map(|line| line.strip_prefix("#define "));
    let pairs = definitions.map(|rest| rest.split_once(' ').unwrap_or((rest, "")));
    pairs.map(|(name, body)| (name.to_owned(), body.to_owned())).collect()
}
