//! Optimizes a function at its own level, and with its own loop options.
//!
//! LLVM builds one pipeline for a file. A function that wants less carries attributes and loop
//! hints that make passes skip it; one that wants more gets passes of its own.

use tailor_llvm::plugin::Hook;
use tailor_llvm::{Function, Loop, Metadata};
use tailor_model::control::optimization::{Level, Settings, Switch};

use super::facts::{self, LOOP_PRAGMAS, OPTNONE};
use crate::cloning::is_dispatcher;
use crate::context::Context;
use crate::pipeline::{Pass, VECTORIZER_START, When};

pub const OPTIMIZE: Pass = Pass {
    name: "tailor-optimize-functions",
    about: "Run the passes that a function's own options ask for",
    when: When::Finishing,
    run: optimize,
};

pub const FINISH: Pass = Pass {
    name: "tailor-unroll-functions",
    about: "Unroll loops where a function's options ask for it, and drop the options",
    when: When::Finishing,
    run: finish,
};

/// Says that `noimplicitfloat` is only there to keep the SLP vectorizer away.
const HIDDEN_FROM_SLP: &str = "tailor-hidden-from-slp";

const PROTECTORS: [&str; 3] = ["ssp", "sspstrong", "sspreq"];

const UNROLL: &str = "llvm.loop.unroll.";
const NO_UNROLL: &str = "llvm.loop.unroll.disable";
const VECTORIZE: &str = "llvm.loop.vectorize.";

/// `unroll-loops` makes as many copies of a body as fit in this many instructions, up to 8.
const UNROLLED_SIZE: usize = 200;

const READY_LOOPS: &str =
    "float2int,lower-constant-intrinsics,loop(loop-rotate,loop-deletion),inject-tli-mappings";
const CLEAN_UP: &str = "infer-alignment,instcombine<no-verify-fixpoint>,simplifycfg";

pub fn file_level(cx: &Context) -> Level {
    Level::of(cx.host.speed_level(), cx.host.size_level())
}

/// Sets what must be known before LLVM simplifies and inlines.
pub fn prepare(cx: &Context) {
    for (function, settings) in facts::with_settings(cx.module) {
        if let Some(level) = settings.level.filter(|_| !function.attributes().has(OPTNONE)) {
            set_level(function, level);
        }
        set_code_generation(function, &settings);
        set_loop_hints(cx, function, &settings);
    }
}

fn set_level(function: Function, level: Level) {
    let attributes = function.attributes();
    let added: &[&str] = match level {
        Level::O0 if attributes.has("alwaysinline") => return,
        Level::O0 => &["optnone", "noinline"],
        Level::Os => &["optsize"],
        Level::Oz => &["optsize", "minsize"],
        Level::O1 | Level::O2 | Level::O3 => &[],
    };
    ["optnone", "optdebug", "optsize", "minsize"]
        .into_iter()
        .for_each(|name| attributes.remove(name));
    added.iter().for_each(|name| attributes.add(name));
}

fn set_code_generation(function: Function, settings: &Settings) {
    let attributes = function.attributes();
    for (switch, name, on, off) in [
        (Switch::OmitFramePointer, "frame-pointer", "none", "all"),
        (Switch::JumpTables, "no-jump-tables", "false", "true"),
        (Switch::SiblingCalls, "disable-tail-calls", "false", "true"),
        (Switch::Estimates, "reciprocal-estimates", "all", "none"),
    ] {
        if let Some(is_on) = settings.get(switch) {
            attributes.set(name, if is_on { on } else { off });
        }
    }
    if let Some(width) = &settings.vector_width {
        attributes.set("prefer-vector-width", if width == "none" { "512" } else { width });
    }
    match settings.get(Switch::StackProtector) {
        Some(true) if !PROTECTORS.iter().any(|name| attributes.has(name)) => attributes.add("ssp"),
        Some(false) => PROTECTORS.into_iter().for_each(|name| attributes.remove(name)),
        _ => {}
    }
    if settings.get(Switch::LoopIdioms) == Some(false) {
        for name in ["memcpy", "memmove", "memset", "strlen", "wcslen"] {
            attributes.add(&format!("no-builtin-{name}"));
        }
    }
    if settings.get(Switch::Inline) == Some(false) {
        let is_optional =
            |callee: Function| !callee.is_declaration() && !callee.attributes().has("alwaysinline");
        let calls = function.calls().filter(|call| !call.attributes().has("alwaysinline"));
        calls
            .filter(|call| call.callee().is_some_and(is_optional))
            .for_each(|call| call.attributes().add("noinline"));
    }
}

fn hint_name(hint: Metadata) -> String {
    hint.operands().first().and_then(|name| name.as_text()).unwrap_or_default()
}

fn has_hint(at: Loop, prefix: &str) -> bool {
    at.hints().into_iter().any(|hint| hint_name(hint).starts_with(prefix))
}

/// A pragma on the loop itself outranks the function's options.
fn set_loop_hints<'m>(cx: &Context<'_, 'm>, function: Function<'m>, settings: &Settings) {
    let module = cx.module;
    let unrolls = match file_level(cx) {
        // Clang's own `-fno-unroll-loops` outlasts a change of level.
        Level::O2 | Level::O3 | Level::Os => {
            settings.get(Switch::Unroll).or(settings.loop_switch(Switch::Unroll).filter(|on| !on))
        }
        _ => settings.loop_switch(Switch::Unroll),
    };
    let vectorizes = settings.loop_switch(Switch::VectorizeLoops);
    if unrolls.is_none() && vectorizes != Some(false) {
        return;
    }
    for at in cx.host.analyze(function).loops() {
        let mut hints = at.hints();
        match unrolls {
            Some(false) if !has_hint(at, UNROLL) => {
                hints.push(module.metadata_node(&[module.metadata_text(NO_UNROLL)]))
            }
            // At this point, the only loops are the function's own.
            Some(true)
                if cx.host.hook() == Hook::Start && !function.attributes().has(LOOP_PRAGMAS) =>
            {
                hints.retain(|&hint| hint_name(hint) != NO_UNROLL);
            }
            _ => {}
        }
        if vectorizes == Some(false) && !has_hint(at, VECTORIZE) {
            let name = module.metadata_text("llvm.loop.vectorize.enable");
            hints.push(module.metadata_node(&[name, module.int(1).zero().into()]));
        }
        at.set_hints(&hints);
    }
}

fn optimized<'m>(cx: &Context<'_, 'm>) -> Vec<(Function<'m>, Settings)> {
    let mut functions = facts::with_settings(cx.module);
    functions.retain(|&(function, _)| {
        !is_dispatcher(function)
            && !["optnone", "presplitcoroutine"].iter().any(|name| function.attributes().has(name))
    });
    functions
}

fn optimize(cx: &Context) {
    let file = file_level(cx);
    for (function, settings) in optimized(cx) {
        // This reaches the loops that were inlined.
        set_loop_hints(cx, function, &settings);
        if let Some(level) = settings.level.filter(|level| level.does_more_than(file)) {
            cx.run(function, simplification(level));
        }
        let hides = settings.loop_switch(Switch::VectorizeBlocks) == Some(false);
        if hides || settings.needs_own_vectorizers(file) {
            vectorize(cx, function, &settings, file);
        }
        if hides && !function.attributes().has("noimplicitfloat") {
            ["noimplicitfloat", HIDDEN_FROM_SLP]
                .into_iter()
                .for_each(|name| function.attributes().add(name));
        }
    }
}

fn simplification(level: Level) -> &'static str {
    match level {
        Level::O0 | Level::O1 => "sroa,function-simplification<O1>",
        Level::O2 => "sroa,function-simplification<O2>",
        Level::O3 => "sroa,function-simplification<O3>",
        Level::Os => "sroa,function-simplification<Os>",
        Level::Oz => "sroa,function-simplification<Oz>",
    }
}

fn vectorize<'m>(cx: &Context<'_, 'm>, function: Function<'m>, settings: &Settings, file: Level) {
    let is_on = |switch| settings.loop_switch(switch).unwrap_or(file.transforms_loops());
    for pass in VECTORIZER_START {
        (pass.run)(cx, function);
    }
    cx.run(function, READY_LOOPS);
    cx.run(
        function,
        if is_on(Switch::VectorizeLoops) {
            "loop-vectorize"
        } else {
            "loop-vectorize<vectorize-forced-only;interleave-forced-only>"
        },
    );
    cx.run(function, CLEAN_UP);
    if is_on(Switch::VectorizeBlocks) {
        cx.run(function, "slp-vectorizer,vector-combine");
    }
    if is_on(Switch::Unroll) && !file.transforms_loops() {
        cx.run(function, "loop-unroll<O2>,sroa<preserve-cfg>");
        cx.run(function, CLEAN_UP);
    }
}

fn finish(cx: &Context) {
    for (function, settings) in optimized(cx) {
        if settings.get(Switch::Unroll) == Some(true) {
            unroll(cx, function);
        }
    }
    for (function, _) in facts::with_settings(cx.module) {
        let attributes = function.attributes();
        if attributes.has(HIDDEN_FROM_SLP) {
            ["noimplicitfloat", HIDDEN_FROM_SLP]
                .into_iter()
                .for_each(|name| attributes.remove(name));
        }
        facts::SETTINGS.into_iter().for_each(|name| attributes.remove(name));
    }
}

/// Unrolls the inner loops that LLVM's cost model left alone.
fn unroll<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    const COUNT: &str = "llvm.loop.unroll.count";
    let module = cx.module;
    for at in cx.host.analyze(function).loops() {
        let copies = (UNROLLED_SIZE / at.insts().count()).min(8);
        if at.is_innermost()
            && copies > 1
            && !has_hint(at, UNROLL)
            && !has_hint(at, "llvm.loop.isvectorized")
        {
            let count = module.int(32).constant(1 << copies.ilog2());
            let hint = module.metadata_node(&[module.metadata_text(COUNT), count.into()]);
            at.set_hints(&[at.hints(), vec![hint]].concat());
        }
    }
    cx.run(function, "loop-unroll<O2>");
    cx.run(function, CLEAN_UP);
    // A later pipeline would warn of a hint that could not be followed.
    for at in cx.host.analyze(function).loops().into_iter().filter(|&at| has_hint(at, COUNT)) {
        at.set_hints(
            &at.hints().into_iter().filter(|&hint| hint_name(hint) != COUNT).collect::<Vec<_>>(),
        );
    }
}
