//! The boundary of a pass plugin: LLVM calls in here, and no panic gets out.

use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use llvm_sys::prelude::*;

use crate::text::{Sink, Str, checked};
use crate::{Function, Module};

pub(crate) type RawHost = *mut c_void;

unsafe extern "C" {
    fn tailor_fatal_error(message: Str) -> !;
    fn tailor_register_callbacks(builder: *mut c_void);
    fn tailor_run_function_passes(
        host: RawHost,
        function: LLVMValueRef,
        pipeline: Str,
        error: Sink,
    ) -> bool;
    fn tailor_run_module_passes(
        host: RawHost,
        module: LLVMModuleRef,
        pipeline: Str,
        error: Sink,
    ) -> bool;
}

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

#[derive(Clone, Copy)]
#[repr(C)]
struct Invocation {
    hook: Hook,
    phase: Phase,
    speed: u8,
    size: u8,
}

/// The tool that runs a pass, and the module that it runs it on.
pub struct Host<'m> {
    pub(crate) raw: RawHost,
    invocation: Invocation,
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

    /// Runs module passes, written as for `opt -passes`. No `Analysis` may live.
    pub fn run_module_passes(&self, pipeline: &str) -> Result<(), String> {
        checked(|error| unsafe {
            tailor_run_module_passes(self.raw, self.module.0, Str::new(pipeline), error)
        })
    }
}

pub trait Plugin: Sync {
    /// Whether a pipeline element, such as `name` or `name<parameters>`, is one of this plugin's.
    fn has_pass(&self, element: &str, on_functions: bool) -> bool;

    /// Whether anything runs at a per-function hook.
    fn has_hook(&self, hook: Hook) -> bool;

    /// `element` is empty unless the hook is `Named`.
    fn run_on_module(&self, host: &Host, element: &str);

    /// Returns whether the function changed.
    fn run_on_function<'m>(&self, host: &Host<'m>, function: Function<'m>, element: &str) -> bool;
}

static PLUGIN: OnceLock<&'static dyn Plugin> = OnceLock::new();

/// LLVM's `PassPluginLibraryInfo`, version 2.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    before_code_generation: *const c_void,
}

impl PluginInfo {
    pub fn new(plugin: &'static dyn Plugin) -> Self {
        PLUGIN.get_or_init(|| plugin);
        Self {
            api_version: 2,
            name: c"tailor".as_ptr(),
            version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
            register: tailor_register_callbacks,
            before_code_generation: std::ptr::null(),
        }
    }
}

/// Makes the library that this crate is linked into a pass plugin.
#[macro_export]
macro_rules! export_plugin {
    ($plugin:expr) => {
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        extern "C" fn llvmGetPassPluginInfo() -> $crate::plugin::PluginInfo {
            $crate::plugin::PluginInfo::new($plugin)
        }
    };
}

/// Runs Rust on behalf of C++, and turns a panic into an error message.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        format!("internal error in tailor: {cause}")
    })
}

fn ask(question: impl FnOnce(&dyn Plugin) -> bool) -> bool {
    PLUGIN.get().is_some_and(|&plugin| contain(|| question(plugin)).unwrap_or(false))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_plugin_has_pass(element: Str, on_functions: bool) -> bool {
    ask(|plugin| plugin.has_pass(&element.text(), on_functions))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_plugin_has_hook(hook: Hook) -> bool {
    ask(|plugin| plugin.has_hook(hook))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_plugin_run(
    invocation: Invocation,
    element: Str,
    raw: RawHost,
    module: LLVMModuleRef,
    function: LLVMValueRef,
) -> bool {
    let Some(plugin) = PLUGIN.get() else { return false };
    let host = Host { raw, invocation, module: Module::new(module) };
    let outcome = contain(|| match Function::nullable(function) {
        Some(function) => plugin.run_on_function(&host, function, &element.text()),
        None => {
            plugin.run_on_module(&host, &element.text());
            true
        }
    });
    outcome.unwrap_or_else(|message| {
        // The IR may be half rewritten, so no later pass may see it. LLVM's own fatal errors
        // leave the same way, and have the tool remove its unfinished outputs first.
        unsafe {
            tailor_fatal_error(Str::new(&format!("{}: {message}", host.module.source_name())))
        }
    })
}
