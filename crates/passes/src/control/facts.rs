//! What the front end records about a function, as attributes.

use tailor_llvm::{Function, Module};
use tailor_model::control::optimization::Settings;

/// The source gives the function a target, so automatic cloning leaves it alone.
pub const OWN_TARGET: &str = "tailor-own-target";
/// Something other than its own attribute gives it a target. The value is an [`Origin`].
pub const GIVEN_TARGET: &str = "tailor-given-target";
/// The options of its own attributes.
pub const OWN_SETTINGS: &str = "tailor-settings";
/// The options of pragmas, of `hot` and of the function around it. Its own come after these.
pub const GIVEN_SETTINGS: &str = "tailor-given-settings";
/// It has loop pragmas, which look the same in the IR as the command line's `-fno-unroll-loops`.
pub const LOOP_PRAGMAS: &str = "tailor-loop-pragmas";
/// It has floating-point pragmas, which no option may loosen.
pub const FLOAT_PRAGMAS: &str = "tailor-float-pragmas";
/// The source says `optnone`, which outranks a level.
pub const OPTNONE: &str = "tailor-optnone";
/// Its target was widened for its guarded intrinsics. The value is its real `target-features`.
pub const GUARDED: &str = "tailor-guarded";
/// It is a lambda with such intrinsics, and carries the mark of the function around it.
pub const MARKED_LAMBDA: &str = "tailor-marked-lambda";

/// What a function's options consist of.
pub const SETTINGS: [&str; 5] =
    [OWN_SETTINGS, GIVEN_SETTINGS, LOOP_PRAGMAS, FLOAT_PRAGMAS, OPTNONE];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A pragma in force where its header was included. Its author asked for no target.
    Borrowed,
    /// A pragma of the main file, or one on top of a borrowed target.
    File,
    /// A pragma of its own header, which every file that includes it sees.
    Header,
    /// The function around it.
    Lambda,
    /// A pragma adds to a `target` attribute.
    Attribute,
}

impl Origin {
    pub fn of(function: Function) -> Option<Self> {
        Some(match function.attributes().text(GIVEN_TARGET)?.split(',').next()? {
            "borrowed" => Self::Borrowed,
            "file" => Self::File,
            "header" => Self::Header,
            "lambda" => Self::Lambda,
            _ => Self::Attribute,
        })
    }
}

pub fn settings(function: Function) -> Option<Settings> {
    let lists = [GIVEN_SETTINGS, OWN_SETTINGS].map(|name| function.attributes().text(name));
    let lists: Vec<_> = lists.into_iter().flatten().collect();
    (!lists.is_empty()).then(|| Settings::parse(&lists.join(",")))
}

/// The definitions that have options, with them.
pub fn with_settings(module: Module<'_>) -> Vec<(Function<'_>, Settings)> {
    let definitions = module.definitions().into_iter();
    definitions.filter_map(|function| Some((function, settings(function)?))).collect()
}
