//! One file that clang preprocesses or parses, its flags, and places in it.

use tailor_llvm::ffi::{Sink, Str};
use tailor_model::function_options::target::{NameKind, Names};
use tailor_passes::arch::Platform;

/// Defined in `cpp/clang/file.h`.
enum RawFile {}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct File(*mut RawFile);

/// A source location, or none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Place(pub u32);

impl Place {
    pub fn valid(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }
}

#[derive(Clone, Copy)]
#[repr(u8)]
#[allow(dead_code, reason = "C++ uses some")]
pub enum Complaint {
    Error,
    Warning,
    Remark,
    /// Warnings under `-Wignored-attributes`, `-Wignored-pragmas` and `-Wpsabi`.
    IgnoredAttribute,
    IgnoredPragma,
    Abi,
}

/// What the flags say of the whole file.
#[derive(Default)]
#[repr(C)]
pub struct CommandLine {
    /// The number of `-O2`, and 1 or 2 for `-Os` or `-Oz`.
    pub speed: u8,
    pub size: u8,
    /// The file holds code for a second architecture.
    pub offloads: bool,
    pub goes_to_link: bool,
    pub wraps_integers: bool,
    pub wraps_pointers: bool,
    pub traps_overflow: bool,
    pub assumes_aliasing: bool,
    pub inlines: bool,
    pub sets_errno: bool,
    pub contracts_statements: bool,
    pub rounds_dynamically: bool,
    pub keeps_exceptions: bool,
    pub limits_complex_range: bool,
}

#[repr(u8)]
enum TargetName {
    Feature,
    Cpu,
    Tuning,
}

/// What clang can do with a feature in the target of one of a function's versions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
#[allow(dead_code, reason = "C++ makes these")]
pub enum VersionUse {
    None,
    /// Its resolver can test for it, but its parser refuses it.
    Tested,
    Ranked,
}

/// A place as the user sees it. Its line is 0 if it has none.
#[repr(C)]
pub struct Position {
    pub path: Str<'static>,
    pub line: u32,
    pub column: u32,
    pub included_at: Place,
}

unsafe extern "C" {
    fn tailor_file_triple(file: File) -> Str<'static>;
    fn tailor_file_target(file: File, parts: Sink);
    fn tailor_file_is_parsed(file: File) -> bool;
    fn tailor_file_note_options(file: File);
    fn tailor_file_command_line(file: File) -> CommandLine;
    fn tailor_file_report(file: File, at: Place, kind: Complaint, message: Str);
    fn tailor_file_knows(file: File, kind: TargetName, name: Str) -> bool;
    fn tailor_file_version_use(file: File, feature: Str) -> VersionUse;
    fn tailor_file_drops_versions(file: File) -> bool;
    fn tailor_file_allow_half_floats(file: File);
    fn tailor_file_is_imported(file: File, at: Place) -> bool;
    fn tailor_file_is_interface(file: File) -> bool;
    fn tailor_file_is_module(file: File) -> bool;
    fn tailor_file_accepts_target(file: File, at: Place, list: Str) -> bool;
    fn tailor_file_start(file: File) -> Place;
    fn tailor_file_is_system(file: File, at: Place) -> bool;
    fn tailor_file_precedes(file: File, first: Place, second: Place) -> bool;
    fn tailor_file_locate(file: File, at: Place) -> Position;
    fn tailor_file_depend(file: File, path: Str, is_system: bool);
}

impl File {
    pub fn platform(self) -> &'static Platform {
        Platform::of(&unsafe { tailor_file_triple(self) }.text())
    }

    /// The command line's CPU, and its features as a list such as `+avx2,-fma`.
    pub fn target(self) -> [String; 2] {
        let parts = Sink::collect(|parts| unsafe { tailor_file_target(self, parts) });
        parts.try_into().unwrap_or_default()
    }

    /// False under `-E`.
    pub fn is_parsed(self) -> bool {
        unsafe { tailor_file_is_parsed(self) }
    }

    /// Has the hooks look at every declaration from here on.
    pub fn note_options(self) {
        unsafe { tailor_file_note_options(self) }
    }

    pub fn command_line(self) -> CommandLine {
        if self.is_parsed() {
            unsafe { tailor_file_command_line(self) }
        } else {
            CommandLine::default()
        }
    }

    pub fn report(self, at: Place, kind: Complaint, message: &str) {
        unsafe { tailor_file_report(self, at, kind, Str::new(message)) }
    }

    /// Has clang check a list of target options, and report what is wrong with it.
    pub fn accepts_target(self, at: Place, list: &str) -> bool {
        unsafe { tailor_file_accepts_target(self, at, Str::new(list)) }
    }

    pub fn version_use(self, feature: &str) -> VersionUse {
        unsafe { tailor_file_version_use(self, Str::new(feature)) }
    }

    /// Whether clang keeps only the default among the definitions with `target_version`.
    pub fn drops_versions(self) -> bool {
        unsafe { tailor_file_drops_versions(self) }
    }

    /// Lets the source name `_Float16` and `__bf16`, whatever the file's target.
    pub fn allow_half_floats(self) {
        unsafe { tailor_file_allow_half_floats(self) }
    }

    /// Whether a place is in a module or header unit that this file imports.
    pub fn is_imported(self, at: Place) -> bool {
        unsafe { tailor_file_is_imported(self, at) }
    }

    /// Whether other files may import this one.
    pub fn is_interface(self) -> bool {
        unsafe { tailor_file_is_interface(self) }
    }

    /// The same, or whether it is another part of a module.
    pub fn is_module(self) -> bool {
        unsafe { tailor_file_is_module(self) }
    }

    /// The start of the main file.
    pub fn start(self) -> Place {
        unsafe { tailor_file_start(self) }
    }

    pub fn is_in_system_header(self, at: Place) -> bool {
        unsafe { tailor_file_is_system(self, at) }
    }

    pub fn precedes(self, first: Place, second: Place) -> bool {
        first.valid().and(second.valid()).is_some()
            && unsafe { tailor_file_precedes(self, first, second) }
    }

    pub fn locate(self, at: Place) -> Option<Position> {
        Some(unsafe { tailor_file_locate(self, at) }).filter(|position| position.line != 0)
    }

    /// Adds a file to the dependency file, if one is written.
    pub fn depend(self, path: &str, is_system: bool) {
        assert!(self.is_parsed());
        unsafe { tailor_file_depend(self, Str::new(path), is_system) }
    }
}

impl Names for File {
    fn knows(&self, kind: NameKind, name: &str) -> bool {
        let kind = match kind {
            NameKind::Feature => TargetName::Feature,
            NameKind::Cpu => TargetName::Cpu,
            NameKind::Tuning => TargetName::Tuning,
        };
        unsafe { tailor_file_knows(*self, kind, Str::new(name)) }
    }

    fn candidates(&self, kind: NameKind) -> Vec<String> {
        let tables = self.platform().tables();
        let names =
            tables.map(|all| if kind == NameKind::Feature { &all.features } else { &all.cpus });
        names.into_iter().flatten().cloned().collect()
    }
}
