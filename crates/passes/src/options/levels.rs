//! Optimizes a function at its own level, and with its own loop options.
//!
//! LLVM builds one pipeline for a file. A function that wants less carries attributes and loop
//! hints that make passes skip it; one that wants more gets passes of its own.

use tailor_llvm::Function;
use tailor_llvm::pass::Hook;
use tailor_model::function_options::optimization::{Level, Settings, Switch};

use crate::ir::{Facts, hints, is_dispatcher, names, settings, target};
use crate::pass::{Context, Pass, When};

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

const PROTECTORS: [&str; 3] = ["ssp", "sspstrong", "sspreq"];

/// `unroll-loops` makes as many copies of a body as fit in this many instructions, up to 8.
const UNROLLED_SIZE: usize = 200;

const READY_LOOPS: &str =
    "float2int,lower-constant-intrinsics,loop(loop-rotate,loop-deletion),inject-tli-mappings";
const CLEAN_UP: &str = "infer-alignment,instcombine<no-verify-fixpoint>,simplifycfg";

pub fn file_level(cx: &Context) -> Level {
    Level::of(cx.host.speed_level(), cx.size_level())
}

/// Sets what must be known before LLVM simplifies and inlines.
pub fn prepare(cx: &Context) {
    for (function, settings) in settings::all(cx.module) {
        if let Some(level) = settings.level.filter(|_| !function.has_fact(names::OPTNONE)) {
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
        target::set_preferred_width(function, if width == "none" { "512" } else { width });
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
            Some(false) if !hints::has(&at.hints(), hints::UNROLL) => {
                hints.push(hints::bare(module, hints::NO_UNROLL))
            }
            // At this point, the only loops are the function's own.
            Some(true)
                if cx.host.hook() == Hook::Start && !function.has_fact(names::LOOP_PRAGMAS) =>
            {
                hints::remove(&mut hints, &[hints::NO_UNROLL]);
            }
            _ => {}
        }
        if vectorizes == Some(false) && !hints::has(&at.hints(), hints::VECTORIZE) {
            hints.push(hints::with_value(module, hints::ENABLE, 0));
        }
        at.set_hints(&hints);
    }
}

fn optimized<'m>(cx: &Context<'_, 'm>) -> Vec<(Function<'m>, Settings)> {
    let mut functions = settings::all(cx.module);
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
            function.attributes().add("noimplicitfloat");
            function.add_fact(names::HIDDEN_FROM_SLP);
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
    cx.run_stage(Hook::VectorizerStart, function);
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
    for (function, _) in settings::all(cx.module) {
        if function.has_fact(names::HIDDEN_FROM_SLP) {
            function.attributes().remove("noimplicitfloat");
            function.remove_fact(names::HIDDEN_FROM_SLP);
        }
        names::SETTINGS.into_iter().for_each(|fact| function.remove_fact(fact));
    }
}

/// Unrolls the inner loops that LLVM's cost model left alone.
fn unroll<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    let module = cx.module;
    for at in cx.host.analyze(function).loops() {
        let copies = (UNROLLED_SIZE / at.insts().count()).min(8);
        if at.is_innermost()
            && copies > 1
            && !hints::has(&at.hints(), hints::UNROLL)
            && !hints::has(&at.hints(), hints::IS_VECTORIZED)
        {
            let hint = hints::with_value(module, hints::UNROLL_COUNT, 1 << copies.ilog2());
            at.set_hints(&[at.hints(), vec![hint]].concat());
        }
    }
    cx.run(function, "loop-unroll<O2>");
    cx.run(function, CLEAN_UP);
    // A later pipeline would warn of a hint that could not be followed.
    for at in cx
        .host
        .analyze(function)
        .loops()
        .into_iter()
        .filter(|&at| hints::has(&at.hints(), hints::UNROLL_COUNT))
    {
        let mut rest = at.hints();
        hints::remove(&mut rest, &[hints::UNROLL_COUNT]);
        at.set_hints(&rest);
    }
}
