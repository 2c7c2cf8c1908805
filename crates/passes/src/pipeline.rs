//! Every pass, in the order that it runs. One step follows them all, in `before_code_generation`.

use std::collections::BTreeMap;
use std::sync::Once;

use tailor_llvm::pass::{Hook, Host, Plugin, Sectioning, Unit};
use tailor_llvm::{Function, Module};

use crate::pass::{self, Context, FunctionPass, Pass, When};
use crate::{abi, cloning, fp, intake, libm, opencl, options, packs, queries, reparse, rust, sums};

/// Before LLVM simplifies and inlines.
const START: &[Pass] = &[
    // Take in what the front end recorded.
    reparse::BEGIN,
    intake::DEFAULT_TARGET,
    intake::ANNOTATIONS,
    intake::CLONE_TARGETS,
    rust::OPS,
    options::APPLY,
    queries::CHECK_FEATURES,
    // Settle what each operation means, so that every clone inherits it.
    fp::LIFT,
    fp::CLAIM_LIBM,
    fp::SPLIT_MULADD,
    fp::COMMIT,
    fp::PREPARE,
    packs::BIND,
    opencl::KERNELS,
    fp::SPLIT_CONTRACTIONS,
    queries::LIFT,
    sums::MARK,
    // Clone what the user asked for.
    reparse::MERGE,
    cloning::MARKED,
    queries::FOLD,
    cloning::BIND,
    options::CHECK,
    queries::FOLD_PRESENT_FEATURES,
];

/// On each function, between inlining into it and simplifying it.
const AFTER_INLINING: &[FunctionPass] = &[fp::SETTLE, fp::PROTECT];

/// On each function, after each run of instcombine.
const PEEPHOLE: &[FunctionPass] =
    &[fp::INFER, fp::SIMPLIFY, fp::ALGEBRA, fp::MERGE, fp::HOIST, fp::ENCOURAGE, sums::SHORTEN];

/// After inlining, before LLVM vectorizes.
const EARLY: &[Pass] = &[
    fp::RELEASE,
    fp::WIDEN_ALL,
    cloning::OVERLAPS,
    cloning::SCALING,
    // Clone the rest.
    reparse::TUNE,
    cloning::POSTPONED,
    sums::ADVISE,
    sums::SETTLE,
    cloning::ERRNO,
    cloning::JOURNAL,
    cloning::SIMPLIFY,
    cloning::AUTOMATIC,
    sums::EXPAND,
    // Let each function use what its target offers.
    queries::FOLD,
    cloning::INLINE,
    packs::LOWER,
    fp::PIN_CONTRACTIONS,
    cloning::PREPARE,
    queries::FOLD_FEATURES,
    options::OPTIMIZE,
];

/// On each function, just before the loop vectorizer.
const VECTORIZER_START: &[FunctionPass] =
    &[fp::SIMPLIFY, fp::HOIST, fp::STAGES, fp::WIDEN, fp::INTERLEAVE];

/// After vectorizing, before the sanitizers and code generation.
const LAST: &[Pass] = &[
    // Decide which clones stay, and connect them.
    cloning::UNPACK,
    cloning::PRUNE,
    cloning::HOIST,
    cloning::DISPATCH,
    queries::FOLD,
    cloning::BIND,
    cloning::MASKED_STORES,
    // Keep each clone to what the baseline does.
    cloning::RESTRAIN,
    cloning::HOLD,
    // Leave IR that stock LLVM compiles.
    options::FINISH,
    packs::FORGET,
    fp::PIN_CONTRACTIONS,
    abi::PLAIN_CALLS,
    fp::LOWER,
    fp::SEPARATE_PRODUCTS,
    cloning::FINISH,
    cloning::ANNOUNCE,
    libm::LINK,
    libm::MEND,
    queries::LOWER,
];

/// Passes that run only where a pipeline's text names them.
const BY_NAME: &[Pass] = &[
    LIST,
    queries::LIFT_HWCAP,
    queries::CPU_FEATURES,
    queries::JULIA_CPU_FEATURES,
    queries::JULIAS_OWN_NAME,
    fp::INFER_ALL,
    fp::EXPORT,
    fp::FLAGS,
    packs::REPLACE,
];

const LIST: Pass = Pass {
    name: "tailor-list-passes",
    about: "Print this list",
    when: When::Always,
    run: |_| descriptions().iter().for_each(|(name, about)| println!("  {name:<28}{about}")),
};

fn descriptions() -> BTreeMap<&'static str, &'static str> {
    let on_modules = module_passes().map(|pass| (pass.name, pass.about));
    on_modules.chain(function_passes().map(|pass| (pass.name, pass.about))).collect()
}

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

/// Splits `name<parameters>`.
fn split(element: &str) -> (&str, &str) {
    element.strip_suffix('>').and_then(|rest| rest.split_once('<')).unwrap_or((element, ""))
}

pub struct Tailor;

impl Plugin for Tailor {
    fn passes_at(&self, hook: Hook) -> Vec<&'static str> {
        let finishes = pass::options().is_ok_and(|options| options.finish);
        let due = |stage: &[Pass]| {
            let due = stage.iter().filter(|pass| finishes || pass.when == When::Always);
            due.map(|pass| pass.name).collect()
        };
        match hook {
            Hook::Start => due(START),
            Hook::Early => due(EARLY),
            Hook::Last => due(LAST),
            Hook::Named => descriptions().into_keys().collect(),
            _ => function_passes_at(hook).iter().map(|pass| pass.name).collect(),
        }
    }

    fn has_pass(&self, element: &str, unit: Unit) -> bool {
        let (name, _) = split(element);
        match unit {
            Unit::Module => module_passes().any(|pass| pass.name == name),
            Unit::Function => function_passes().any(|pass| pass.name == name),
        }
    }

    fn run_on_module(&self, host: &Host, element: &str) {
        let (name, parameters) = split(element);
        let pass = module_passes().find(|pass| pass.name == name);
        if let Some((pass, cx)) = pass.zip(context(host, parameters)) {
            pass.apply(&cx);
        }
    }

    fn run_on_function<'m>(&self, host: &Host<'m>, function: Function<'m>, element: &str) -> bool {
        let (name, parameters) = split(element);
        let pass = function_passes().find(|pass| pass.name == name);
        pass.zip(context(host, parameters)).is_some_and(|(pass, cx)| pass.apply(&cx, function))
    }

    fn before_code_generation(&self, module: Module, sectioning: Sectioning) {
        cloning::anchor_records(module, sectioning);
    }
}

/// Nothing, after one error, if the flags cannot be read.
fn context<'a, 'm>(host: &'a Host<'m>, parameters: &'a str) -> Option<Context<'a, 'm>> {
    static REPORTED: Once = Once::new();
    let options =
        pass::options().inspect_err(|fault| REPORTED.call_once(|| host.module.error(fault)));
    Some(Context::new(host, options.ok()?, parameters, function_passes_at))
}
