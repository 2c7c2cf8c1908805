//! What a pass can reach of the tool that runs it.

use llvm_sys::prelude::*;

use crate::ffi::{Sink, Str, checked};
use crate::ir::{Function, Module};

unsafe extern "C" {
    fn tailor_run_function_passes(
        host: *mut RawHost,
        function: LLVMValueRef,
        pipeline: Str,
        error: Sink,
    ) -> bool;
    fn tailor_run_module_passes(
        host: *mut RawHost,
        module: LLVMModuleRef,
        pipeline: Str,
        error: Sink,
    ) -> bool;
    fn tailor_vectorizers(host: *mut RawHost) -> Vectorizers;
    fn tailor_counts_in_ir(host: *mut RawHost) -> bool;
    fn tailor_default_target(host: *mut RawHost, cpu_then_features: Sink);
}

/// Defined in `bridge/pass/host.h`.
pub(crate) enum RawHost {}

/// The places in LLVM's pipelines where a plugin runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Hook {
    /// On the module, before any simplification.
    Start,
    /// On each function, between inlining into it and simplifying it.
    AfterInlining,
    /// On each function, after each run of instcombine.
    Peephole,
    /// On the module, after inlining and before vectorization.
    Early,
    /// On each function, just before the loop vectorizer.
    VectorizerStart,
    /// On the module, before the sanitizers and code generation.
    Last,
    /// Where a pipeline's text names the pass.
    Named,
}

/// Which part of a link-time optimized build this is. Only `Early` and `Last` know.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Phase {
    Plain,
    BeforeThinLink,
    ThinLink,
    BeforeFullLink,
    FullLink,
}

impl Phase {
    /// Whether the module will be optimized again at the link.
    pub fn precedes_link(self) -> bool {
        matches!(self, Self::BeforeThinLink | Self::BeforeFullLink)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Invocation {
    hook: Hook,
    phase: Phase,
    speed: u8,
    size: u8,
}

/// Which of LLVM's vectorizers the pipeline runs without a pragma.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vectorizers {
    pub loops: bool,
    pub interleaves: bool,
    pub blocks: bool,
}

/// The tool that runs a pass, and the module that it runs it on.
pub struct Host<'m> {
    pub(crate) raw: *mut RawHost,
    pub(super) invocation: Invocation,
    pub module: Module<'m>,
}

impl<'m> Host<'m> {
    pub fn hook(&self) -> Hook {
        self.invocation.hook
    }

    pub fn phase(&self) -> Phase {
        self.invocation.phase
    }

    /// 0 to 3, as in `-O2`. `-Os`, `-Oz` and passes run by name have 2.
    pub fn speed_level(&self) -> u8 {
        self.invocation.speed
    }

    /// 1 for `-Os`, 2 for `-Oz`, else 0.
    pub fn size_level(&self) -> u8 {
        self.invocation.size
    }

    /// Runs function passes, written as for `opt -passes`. No `Analysis` of the function may live.
    pub fn run_function_passes(
        &self,
        function: Function<'m>,
        pipeline: &str,
    ) -> Result<(), String> {
        assert!(!function.is_declaration(), "only a definition can be optimized");
        checked(|error| unsafe {
            tailor_run_function_passes(self.raw, function.0, Str::new(pipeline), error)
        })
    }

    /// The same for module passes, from a module pass.
    pub fn run_module_passes(&self, pipeline: &str) -> Result<(), String> {
        checked(|error| unsafe {
            tailor_run_module_passes(self.raw, self.module.0, Str::new(pipeline), error)
        })
    }

    pub fn vectorizers(&self) -> Vectorizers {
        unsafe { tailor_vectorizers(self.raw) }
    }

    /// Whether the pipeline will add profile counters to each function, or read their counts back.
    pub fn counts_in_ir(&self) -> bool {
        unsafe { tailor_counts_in_ir(self.raw) }
    }

    /// The command line's CPU and feature string.
    pub fn default_target(&self) -> (String, String) {
        let mut defaults = Vec::new();
        unsafe { tailor_default_target(self.raw, Sink::new(&mut defaults)) };
        let mut defaults = defaults.into_iter();
        (defaults.next().unwrap_or_default(), defaults.next().unwrap_or_default())
    }
}
