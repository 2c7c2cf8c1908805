//! Builtin packs.
//!
//! At the start, each call of a builtin becomes a call of its *carrier*: a declaration with the
//! builtin's properties and plain types, whatever the ABI made of them. LLVM optimizes and inlines
//! around carriers, cloning asks what they would gain from, and then each is replaced by the best
//! lowering for the function that it has ended up in.

mod bind;
mod clang;
mod coerce;
mod hints;
mod import;
mod lower;
mod wishes;

use std::sync::OnceLock;

pub use bind::{BIND, report_uses};
pub use coerce::Plain;
pub use lower::{LOWER, REPLACE};
use tailor_llvm::{Function, Module, is_intrinsic};
use tailor_model::packs::{self, Builtin, Code, Lowering, Pack};
use tailor_model::suggestion;
pub use wishes::{FORGET, Wishes, has_better_lowering, wanted_by};

use crate::arch::Platform;
use crate::ir::names;
use crate::pass::Context;

/// The packs that `-fextension` names. They are read once in a process.
fn loaded(cx: &Context) -> Result<&'static [Pack], &'static str> {
    static PACKS: OnceLock<Result<Vec<Pack>, String>> = OnceLock::new();
    let load = || {
        let packs = packs::load(&cx.options.packs.extensions, &|path| std::fs::read(path))?;
        check_names(&packs)?;
        Ok(packs)
    };
    PACKS.get_or_init(load).as_deref().map_err(String::as_str)
}

/// Checks every lowering's names against LLVM's, whichever architecture is being compiled for.
fn check_names(packs: &[Pack]) -> Result<(), String> {
    let builtins = packs.iter().flat_map(|pack| &pack.builtins);
    for Lowering { arch, features, code, place } in builtins.flat_map(|builtin| &builtin.lowerings)
    {
        if let Code::Intrinsic { name, .. } = code
            && !is_intrinsic(name)
        {
            return Err(format!("{place}: unknown intrinsic '{name}'"));
        }
        let Some(arch) = arch else { continue };
        let known = Platform::of(&arch.replace('-', "_")).tables();
        let known = &known.ok_or(format!("{place}: unknown architecture '{arch}'"))?.features;
        if let Some(name) = features.iter().find(|name| !known.contains(*name)) {
            let hint = suggestion(name, known.iter().map(String::as_str));
            return Err(format!("{place}: unknown feature '{name}' of {arch}{hint}"));
        }
    }
    Ok(())
}

/// A builtin, and the pack that it comes from.
#[derive(Clone, Copy)]
struct Entry {
    pack: &'static Pack,
    builtin: &'static Builtin,
    index: usize,
}

impl Entry {
    fn all(cx: &Context) -> impl Iterator<Item = Self> + use<> {
        loaded(cx).unwrap_or_default().iter().flat_map(|pack| {
            pack.builtins.iter().enumerate().map(move |(index, builtin)| Self {
                pack,
                builtin,
                index,
            })
        })
    }

    fn carrier_name(self) -> String {
        names::BUILTIN.symbol(&format!("{}.{}.{}", self.pack.name, self.builtin.name, self.index))
    }
}

/// The carriers that a module declares.
fn carriers<'m>(cx: &Context<'_, 'm>) -> Vec<(Function<'m>, Entry)> {
    let declared = |entry: Entry| Some((cx.module.function(&entry.carrier_name())?, entry));
    Entry::all(cx).filter_map(declared).collect()
}

/// The module's architecture, as manifests name it.
fn arch_of(module: Module) -> &'static str {
    Platform::of(&module.triple()).triple.isa_name()
}
