//! Clones the functions that `clone`, `target_clones` or `-fhotspot` marks.

use tailor_llvm::plugin::Hook;
use tailor_llvm::{Function, Linkage, Severity};
use tailor_model::target::Target;

use super::family::Family;
use super::{abi, dispatch, finish, hotspot, obstacle, targets};
use crate::context::Context;
use crate::control::guards;
use crate::machine::Machine;
use crate::pipeline::{Pass, When};
use crate::queries;

pub const MARKED: Pass = Pass {
    name: "tailor-clone-marked",
    about: "Clone and dispatch the functions that the source or -fhotspot marks",
    when: When::Finishing,
    run: |cx| run(cx, |function| !obstacle::is_cloned(function), cx.host.counts_in_ir()),
};

pub const POSTPONED: Pass = Pass {
    name: "tailor-clone-postponed",
    about: "Clone the marked functions that waited for their profile",
    when: When::Finishing,
    run: |cx| run(cx, |function| function.attributes().has(WAITING), false),
};

/// The attribute of a marked function that waits. It says whether the function was `noinline`.
const WAITING: &str = "tailor-postponed";

/// The attribute that `__attribute__((clone))` leaves.
const CLONE: &str = "tailor-clone";
/// The attribute that holds the list of `target_clones`.
const TARGET_CLONES: &str = "tailor-target-clones";
pub const MARKS: [&str; 2] = [CLONE, TARGET_CLONES];

enum Mark {
    Listed(String),
    Attribute,
    Hotspot,
}

impl Mark {
    fn of(cx: &Context, function: Function) -> Option<Self> {
        let attributes = function.attributes();
        let unlisted = || {
            let is_hotspot =
                || hotspot::is_named(&cx.options.hotspots, function).then_some(Self::Hotspot);
            attributes.has(CLONE).then_some(Self::Attribute).or_else(is_hotspot)
        };
        attributes.text(TARGET_CLONES).map(Self::Listed).or_else(unlisted)
    }

    fn reason(&self) -> &'static str {
        match self {
            Self::Listed(_) => "it is marked target_clones",
            Self::Attribute => "it is marked clone",
            Self::Hotspot => "-fhotspot names it",
        }
    }
}

fn run(cx: &Context, is_due: fn(Function) -> bool, may_wait: bool) {
    let definitions = cx.module.definitions().into_iter().filter(|&function| is_due(function));
    let marked: Vec<_> =
        definitions.filter_map(|function| Some((function, Mark::of(cx, function)?))).collect();
    // The list in the flag is checked once, whether or not anything uses it.
    if marked.is_empty() && (cx.options.clone_targets.is_none() || cx.host.hook() == Hook::Early) {
        return;
    }
    let Some(machine) = cx.machine() else {
        let cause = format!("tailor does not clone for {}", cx.module.triple());
        return marked.into_iter().for_each(|(function, _)| refuse(function, &cause));
    };
    let defaults = targets::checked_defaults(cx, machine);
    abi::note_conventions(cx, machine);
    let mut kept = Vec::new();
    for (function, mark) in marked {
        let targets = plan(cx, machine, function, &mark, &defaults);
        // Counted as one function, it has one profile for all its versions. Guards cannot wait.
        if may_wait && !targets.is_empty() && queries::asked_by(cx, function).is_empty() {
            postpone(function);
            kept.push(*function);
            continue;
        }
        resume(function);
        if !targets.is_empty() {
            let family = clone(cx, machine, function, &targets, mark.reason());
            kept.extend(family.bodies().chain([family.entry]).map(|member| *member));
        }
    }
    // Every listed target is emitted, and the members keep the signature that they share.
    cx.module.keep(&kept);
}

fn postpone(function: Function) {
    let attributes = function.attributes();
    attributes.set(WAITING, &attributes.has("noinline").to_string());
    attributes.remove("alwaysinline");
    attributes.add("noinline");
}

/// Takes off the marks, and whatever `postpone` added.
fn resume(function: Function) {
    let attributes = function.attributes();
    if attributes.text(WAITING).is_some_and(|was_noinline| was_noinline == "false") {
        attributes.remove("noinline");
    }
    MARKS.into_iter().chain([WAITING]).for_each(|name| attributes.remove(name));
}

fn refuse(function: Function, cause: &str) {
    function.report(
        Severity::Warning,
        &format!("'{}' is not cloned because {cause}", hotspot::readable(function)),
    );
}

/// The targets to clone a marked function for. If there are none, the user has been told why.
fn plan<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    mark: &Mark,
    defaults: &[Target],
) -> Vec<Target> {
    let wanted: Vec<_> = match mark {
        Mark::Listed(list) => match machine.targets(list.split(',')) {
            Ok(listed) => targets::beyond(machine, function, &listed).cloned().collect(),
            Err(error) => {
                function.report(Severity::Error, &error.to_string());
                return Vec::new();
            }
        },
        _ => targets::for_function(cx, machine, function, defaults),
    };
    let wanted = guards::complete(cx, machine, function, wanted);
    let is_variadic = function.signature().is_variadic() && !matches!(mark, Mark::Listed(_));
    if wanted.is_empty() {
        finish::note_missed(function, "its own target leaves nothing to add");
    } else if function.linkage() == Linkage::LLVMAvailableExternallyLinkage {
        // The clones live with the real definition; inlining this copy would pass them by.
        function.attributes().remove("alwaysinline");
        function.attributes().add("noinline");
    } else if let Some(cause) =
        obstacle::absolute(machine, function).or(is_variadic.then_some("it is variadic"))
    {
        refuse(function, cause);
    } else {
        return wanted;
    }
    Vec::new()
}

fn clone<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    targets: &[Target],
    reason: &str,
) -> Family<'m> {
    if function.attributes().has("instrument-function-entry") {
        // Done now, -finstrument-functions reports the function's one address from every version.
        cx.run(function, "ee-instrument");
    }
    let mut family = Family::new(function, reason.to_owned());
    targets.iter().for_each(|target| family.add_version(machine, target, true));
    dispatch::add(machine, &mut family);
    family
}
