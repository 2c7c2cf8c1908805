//! The attributes that give a function options, clones or versions.

use tailor_llvm::ffi::{Str, contain};
use tailor_model::ir::names;
use tailor_model::joined;
use tailor_model::target::DEFAULT;

use super::definitions::Definitions;
use super::{lists, versions};
use crate::clang::{
    Complaint, File, Function, Place, Quality, TargetAttribute, Word, WordKind, Words,
};

#[derive(Clone, Copy)]
#[repr(u8)]
#[allow(dead_code, reason = "C++ makes these")]
enum OptionAttribute {
    Clone,
    TargetClones,
    Target,
    /// An older spelling of `target`.
    Option,
    Optimize,
    /// Clang applies these first. It lacks the last two in tailor's scope.
    TargetVersion,
    Hot,
    Cold,
}

#[unsafe(no_mangle)]
extern "C" fn tailor_attribute_name(which: OptionAttribute) -> Str<'static> {
    contain(|| {
        Str::new(match which {
            OptionAttribute::Clone => "clone",
            OptionAttribute::TargetClones => "target_clones",
            OptionAttribute::Target => "target",
            OptionAttribute::TargetVersion => "target_version",
            OptionAttribute::Option => "option",
            OptionAttribute::Optimize => "optimize",
            OptionAttribute::Hot => "hot",
            OptionAttribute::Cold => "cold",
        })
    })
}

/// Where tailor does not clone, `target_clones` is clang's. What clang would refuse gets tailor's warning.
#[unsafe(no_mangle)]
extern "C" fn tailor_leaves_attribute_to_clang(
    file: File,
    which: OptionAttribute,
    function: Function,
    arguments: Words,
) -> bool {
    contain(|| {
        let triple = file.platform().triple;
        let is_default = |item: &str| item.trim() == DEFAULT;
        let has_default = |word: &Word| word.text.text().split(',').any(is_default);
        matches!(which, OptionAttribute::TargetClones)
            && triple.architecture().is_none()
            && !triple.isa.is_riscv()
            && function.is(Quality::ClonableByClang)
            && (!triple.isa.is_x86() || arguments.all().iter().any(has_default))
    })
}

/// Returns whether the attribute applies. If not, the user has been told why.
#[unsafe(no_mangle)]
extern "C" fn tailor_apply_attribute(
    file: File,
    state: &mut Definitions,
    which: OptionAttribute,
    function: Function,
    place: Place,
    arguments: Words,
) -> bool {
    contain(|| {
        let written = Written { file, function, place, arguments: arguments.all() };
        let was_version = state.declarations.release(function);
        let applied = match which {
            OptionAttribute::Clone => written.mark(),
            OptionAttribute::TargetClones => written.list_clones(),
            OptionAttribute::Target | OptionAttribute::Option => written.target(),
            OptionAttribute::Optimize => written.optimize(),
            OptionAttribute::TargetVersion => written.version(),
            OptionAttribute::Hot | OptionAttribute::Cold => Some(()),
        };
        if !written.is_on_intrinsic() || !function.own_annotations().is_empty() {
            // Clang only finds out that a function has versions at the second one.
            let may_add_version = matches!(
                which,
                OptionAttribute::Target | OptionAttribute::Option | OptionAttribute::TargetVersion
            );
            let earlier = if may_add_version { function.namesakes() } else { Vec::new() };
            let is_version = was_version || versions::is_new_version(function, &earlier);
            for declaration in earlier.into_iter().chain([function]) {
                state.declarations.hold(file, declaration, is_version);
            }
        }
        applied.is_some()
    })
}

const CLONES_AND_VERSIONS: &str =
    "this function's target_clones run only where none of its other versions can";

/// One attribute on one declaration.
struct Written<'a> {
    file: File,
    function: Function,
    place: Place,
    arguments: &'a [Word<'a>],
}

impl Written<'_> {
    fn refuse<T>(&self, at: Place, message: &str) -> Option<T> {
        self.file.report(at, Complaint::Error, message);
        None
    }

    fn is_on_intrinsic(&self) -> bool {
        self.function.is(Quality::AlwaysInline) && self.file.is_in_system_header(self.place)
    }

    /// The arguments as one list, if each is of these kinds.
    fn list(&self, kinds: &[WordKind], complaint: &str) -> Option<String> {
        match self.arguments.iter().find(|word| !kinds.contains(&word.kind)) {
            Some(wrong) => self.refuse(wrong.place, complaint),
            None => Some(
                self.arguments
                    .iter()
                    .fold(String::new(), |all, word| joined(&all, &word.text.text())),
            ),
        }
    }

    fn strings(&self) -> Option<String> {
        self.list(&[WordKind::String], "this attribute takes string literals")
    }

    fn add_settings(&self, settings: &[String]) {
        if !settings.is_empty() {
            self.function.add_fact(names::OWN_SETTINGS, &settings.join(","));
        }
    }

    fn mark(&self) -> Option<()> {
        if self.function.is(Quality::Variadic) {
            return self.refuse(self.place, "'clone' cannot be applied to a variadic function");
        }
        self.file.note_options();
        self.function.add_fact(names::CLONE, &());
        Some(())
    }

    fn list_clones(&self) -> Option<()> {
        let list = self.strings()?;
        let machine = self.file.platform().machine();
        if let Some(fault) = machine.and_then(|machine| machine.targets(list.split(',')).err()) {
            return self.refuse(self.place, &fault.to_string());
        }
        for warning in machine.map(|machine| machine.omissions(list.split(','))).unwrap_or_default()
        {
            self.file.report(self.place, Complaint::IgnoredAttribute, &warning);
        }
        if self.function.namesakes().iter().any(|other| other.is(Quality::MultiVersion)) {
            self.file.report(self.place, Complaint::IgnoredAttribute, CLONES_AND_VERSIONS);
        }
        self.file.note_options();
        self.function.add_fact(names::TARGET_CLONES, &list);
        Some(())
    }

    fn version(&self) -> Option<()> {
        let name = self.arguments.first()?.text.text();
        if self.file.drops_versions() && name.trim() != "default" {
            let message = "this target_version is dropped: function multiversioning is off for this system or by a flag";
            self.file.report(self.place, Complaint::IgnoredAttribute, message);
        } else if self
            .function
            .namesakes()
            .iter()
            .any(|other| other.fact(names::TARGET_CLONES).is_some())
        {
            self.file.report(self.place, Complaint::IgnoredAttribute, CLONES_AND_VERSIONS);
        }
        self.file.note_options();
        Some(())
    }

    fn target(&self) -> Option<()> {
        let Self { file, function, place, .. } = *self;
        let list = self.strings()?;
        if self.arguments.is_empty() {
            return self.refuse(place, "this attribute needs a string of options");
        }
        // Under offloading, a file holds attributes for two architectures, which clang sorts out.
        let (reading, offloads) = (lists::read_target(file, &list), file.command_line().offloads);
        let mut options = if offloads { list } else { reading.target.join(",") };
        let is_valid = if offloads || !file.platform().triple.isa.is_x86() {
            file.accepts_target(place, &options)
        } else {
            lists::report(file, place, Complaint::IgnoredAttribute, &reading)
        };
        is_valid.then_some(())?;

        if !self.is_on_intrinsic() {
            file.note_options();
        }
        self.add_settings(&reading.settings);
        if let Some(earlier) = function.target_list().filter(|_| !offloads) {
            options = lists::combine(file, &earlier, &options);
        }
        if !options.is_empty() {
            function.set_target(Some(&TargetAttribute {
                list: Str::new(&options),
                place,
                is_written: true,
            }));
        }
        Some(())
    }

    fn optimize(&self) -> Option<()> {
        let complaint = "'optimize' takes string literals or a number";
        if self.arguments.is_empty() {
            return self.refuse(self.place, complaint);
        }
        let list = self.list(&[WordKind::String, WordKind::Number], complaint)?;
        let reading = lists::read_optimize(self.file, &list);
        lists::report(self.file, self.place, Complaint::IgnoredAttribute, &reading);
        self.file.note_options();
        self.add_settings(&reading.settings);
        Some(())
    }
}
