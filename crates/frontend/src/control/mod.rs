//! What the front end asks about target and optimization options.

use std::ffi::c_void;

use tailor_llvm::TargetTables;
use tailor_llvm::plugin::contain;
use tailor_llvm::text::{Sink, Str};
use tailor_model::control::Reading;
use tailor_model::control::fma::Family;
use tailor_model::control::optimization::{self, Settings, Switch};
use tailor_model::control::target_options::{self, NameKind, Names};

/// Where a `Reading` goes. The lists are joined by commas; each message comes on its own.
#[repr(C)]
struct Answer<'a> {
    target: Sink<'a>,
    settings: Sink<'a>,
    warnings: Sink<'a>,
    errors: Sink<'a>,
}

impl Answer<'_> {
    fn give(&self, read: impl FnOnce() -> Reading) {
        let reading = contain(read)
            .unwrap_or_else(|panic| Reading { errors: vec![panic], ..Reading::default() });
        self.target.put(&reading.target.join(","));
        self.settings.put(&reading.settings.join(","));
        reading.warnings.iter().for_each(|message| self.warnings.put(message));
        reading.errors.iter().for_each(|message| self.errors.put(message));
    }
}

/// Clang's description of the file's target.
#[repr(C)]
struct ClangTarget<'a> {
    triple: Str<'a>,
    info: *const c_void,
    knows: extern "C" fn(*const c_void, NameKind, Str) -> bool,
}

impl Names for ClangTarget<'_> {
    fn knows(&self, kind: NameKind, name: &str) -> bool {
        (self.knows)(self.info, kind, Str::new(name))
    }

    fn candidates(&self, kind: NameKind) -> Vec<String> {
        let tables = TargetTables::of(&self.triple.text());
        let names =
            tables.map(|all| if kind == NameKind::Feature { all.features } else { all.cpus });
        names.into_iter().flatten().collect()
    }
}

#[unsafe(no_mangle)]
extern "C" fn tailor_read_target_options(target: &ClangTarget, list: Str, answer: &Answer) {
    answer.give(|| match Family::of_triple(&target.triple.text()) {
        Family::X86 => target_options::read(&list.text(), target),
        Family::RiscV => target_options::join_riscv(&list.text()),
        _ => target_options::join(&list.text()),
    });
}

#[unsafe(no_mangle)]
extern "C" fn tailor_read_optimize_options(file: Str, list: Str, answer: &Answer) {
    answer.give(|| optimization::read(&list.text(), &file.text()));
}

/// What the front end has to know of a function's options.
#[derive(Default)]
#[repr(C)]
struct Traits {
    relaxes_math: bool,
    wants_full_complex_range: bool,
    wraps: bool,
}

#[unsafe(no_mangle)]
extern "C" fn tailor_traits_of_settings(list: Str) -> Traits {
    let read = || {
        let settings = Settings::parse(&list.text());
        Traits {
            relaxes_math: settings.relaxes_math(),
            wants_full_complex_range: settings.get(Switch::LimitedRange) == Some(false),
            wraps: settings.get(Switch::Wrap) == Some(true),
        }
    };
    contain(read).unwrap_or_default()
}
