//! Every pass, in the order that it runs.

use tailor_llvm::Function;
use tailor_llvm::plugin::{Hook, Host, Plugin};

use crate::context::{Context, options};
use crate::{
    annotations, cloning, contraction, control, default_target, fp, machine, packs, queries,
};

/// Before LLVM simplifies and inlines.
const START: &[Pass] = &[
    // Take in what the front end recorded.
    cloning::reparse::LINK,
    default_target::SPELL_OUT,
    annotations::READ,
    control::APPLY,
    queries::CHECK_FEATURES,
    // Settle what each operation means, so that every clone inherits it.
    fp::LIFT,
    fp::SPLIT_MULADD,
    fp::COMMIT,
    fp::PREPARE,
    machine::LIFT,
    packs::BIND,
    packs::KERNELS,
    contraction::SPLIT,
    queries::LIFT,
    // Clone what the user asked for.
    cloning::MARKED,
    cloning::reparse::MERGE,
    queries::FOLD,
    cloning::BIND,
    control::CHECK,
    queries::FOLD_PRESENT_FEATURES,
];

/// On each function, between inlining into it and simplifying it.
const AFTER_INLINING: &[FunctionPass] = &[fp::SETTLE, fp::PROTECT];

/// On each function, after each run of instcombine.
const PEEPHOLE: &[FunctionPass] = &[fp::INFER, fp::SIMPLIFY, fp::ALGEBRA, fp::MERGE, fp::HOIST];

/// After inlining, before LLVM vectorizes.
const EARLY: &[Pass] = &[
    fp::RELEASE,
    fp::WIDEN_ALL,
    // Clone the rest.
    cloning::POSTPONED,
    cloning::AUTOMATIC,
    // Let each function use what its target offers.
    queries::FOLD,
    cloning::INLINE,
    packs::LOWER,
    contraction::PIN,
    cloning::PREPARE,
    queries::FOLD_FEATURES,
    control::OPTIMIZE,
];

/// On each function, just before the loop vectorizer.
pub const VECTORIZER_START: &[FunctionPass] = &[fp::SIMPLIFY, fp::HOIST, fp::WIDEN, fp::INTERLEAVE];

/// After vectorizing, before the sanitizers and code generation.
const LAST: &[Pass] = &[
    // Decide which clones stay, and connect them.
    cloning::PRUNE,
    cloning::HOIST,
    cloning::DISPATCH,
    queries::FOLD,
    cloning::BIND,
    // Leave IR that stock LLVM compiles.
    control::FINISH,
    packs::FORGET,
    contraction::PIN,
    machine::PLAIN_CALLS,
    fp::LOWER,
    cloning::FINISH,
    queries::LOWER,
];

/// Passes that run only where a pipeline's text names them.
const BY_NAME: &[Pass] = &[
    LIST,
    queries::CPU_FEATURES,
    queries::JULIA_CPU_FEATURES,
    fp::INFER_ALL,
    fp::EXPORT,
    fp::FLAGS,
    packs::REPLACE,
];

pub struct Pass {
    /// Its name in `opt -passes=`.
    pub name: &'static str,
    pub about: &'static str,
    pub when: When,
    pub run: fn(&Context),
}

/// When LLVM's default pipelines include a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Always,
    /// Only where the output must be finished code: in `tailor-cc`, and not in `opt -O2`.
    Finishing,
}

pub struct FunctionPass {
    pub name: &'static str,
    pub about: &'static str,
    /// Returns whether it changed the function.
    pub run: for<'m> fn(&Context<'_, 'm>, Function<'m>) -> bool,
}

const LIST: Pass = Pass {
    name: "tailor-list-passes",
    about: "Print this list",
    when: When::Always,
    run: |_| {
        let lines: std::collections::BTreeMap<_, _> = module_passes()
            .map(|pass| (pass.name, pass.about))
            .chain(function_passes().map(|pass| (pass.name, pass.about)))
            .collect();
        lines.iter().for_each(|(name, about)| println!("  {name:<28}{about}"));
    },
};

fn module_passes() -> impl Iterator<Item = &'static Pass> {
    [START, EARLY, LAST, BY_NAME].into_iter().flatten()
}

fn function_passes() -> impl Iterator<Item = &'static FunctionPass> {
    [AFTER_INLINING, PEEPHOLE, VECTORIZER_START].into_iter().flatten()
}

fn function_passes_at(hook: Hook) -> &'static [FunctionPass] {
    match hook {
        Hook::AfterInlining => AFTER_INLINING,
        Hook::Peephole => PEEPHOLE,
        Hook::VectorizerStart => VECTORIZER_START,
        Hook::Start | Hook::Early | Hook::Last | Hook::Named => &[],
    }
}

/// What a pass that inlines must run on the caller next.
pub fn after_inlining<'m>(cx: &Context<'_, 'm>, caller: Function<'m>) {
    for pass in AFTER_INLINING {
        (pass.run)(cx, caller);
    }
}

/// Splits `name<parameters>`.
fn split(element: &str) -> (&str, &str) {
    element.strip_suffix('>').and_then(|rest| rest.split_once('<')).unwrap_or((element, ""))
}

pub struct Tailor;

impl Plugin for Tailor {
    fn has_pass(&self, element: &str, on_functions: bool) -> bool {
        let (name, _) = split(element);
        if on_functions {
            function_passes().any(|pass| pass.name == name)
        } else {
            module_passes().any(|pass| pass.name == name)
        }
    }

    fn has_hook(&self, hook: Hook) -> bool {
        !function_passes_at(hook).is_empty()
    }

    fn run_on_module(&self, host: &Host, element: &str) {
        let options = match options() {
            Ok(options) => options,
            Err(message) => return host.module.error(message),
        };
        let (name, parameters) = split(element);
        let cx = Context::new(host, options, parameters);
        let stage = match host.hook() {
            Hook::Start => START,
            Hook::Early => EARLY,
            Hook::Last => LAST,
            _ => {
                return module_passes()
                    .filter(|pass| pass.name == name)
                    .take(1)
                    .for_each(|pass| (pass.run)(&cx));
            }
        };
        for pass in stage.iter().filter(|pass| options.finish || pass.when == When::Always) {
            (pass.run)(&cx);
            verify_after(&cx, pass);
        }
    }

    fn run_on_function<'m>(&self, host: &Host<'m>, function: Function<'m>, element: &str) -> bool {
        let Ok(options) = options() else { return false };
        let (name, parameters) = split(element);
        let cx = Context::new(host, options, parameters);
        let named = function_passes().find(|pass| pass.name == name);
        let passes = function_passes_at(host.hook()).iter().chain(named);
        passes.fold(false, |changed, pass| (pass.run)(&cx, function) | changed)
    }
}

/// With `TAILOR_VERIFY_EACH` set, blames the pass that breaks the module.
fn verify_after(cx: &Context, pass: &Pass) {
    if std::env::var_os("TAILOR_VERIFY_EACH").is_some()
        && let Err(fault) = cx.module.verify()
    {
        panic!("{} left invalid IR: {fault}", pass.name);
    }
}
