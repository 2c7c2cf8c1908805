//! The boundary of a pass plugin. Each of its passes is a pass of LLVM's, under its own name.

use std::ffi::{c_char, c_void};
use std::sync::OnceLock;

use llvm_sys::prelude::*;

use super::host::Invocation;
use super::{Hook, Host, RawHost};
use crate::ffi::{Sink, Str, contain};
use crate::ir::{Function, Module};

/// `llvm::PassBuilder`.
enum RawPassBuilder {}

/// `llvm::TargetMachine`.
enum RawTargetMachine {}

unsafe extern "C" {
    fn tailor_initialize_assembly_parsers();
    fn tailor_register_callbacks(builder: *mut RawPassBuilder);
    fn tailor_has_function_sections(machine: *mut RawTargetMachine) -> bool;
    fn tailor_has_block_sections(machine: *mut RawTargetMachine) -> bool;
}

/// What gets a section of its own in an object.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Sectioning {
    File,
    Functions,
    Blocks,
}

/// What a pass runs on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Unit {
    Module,
    Function,
}

/// An *element* is a pass's name, or `name<parameters>`.
pub trait Plugin: Sync {
    /// The names of the passes that LLVM's pipelines run at a hook, in order. For `Named`, all.
    fn passes_at(&self, hook: Hook) -> Vec<&'static str>;

    fn has_pass(&self, element: &str, unit: Unit) -> bool;

    fn run_on_module(&self, host: &Host, element: &str);

    /// Returns whether the function changed.
    fn run_on_function<'m>(&self, host: &Host<'m>, function: Function<'m>, element: &str) -> bool;

    /// Sees a module that is about to become machine code, and not one that is written as IR.
    fn before_code_generation(&self, module: Module, sectioning: Sectioning);
}

static PLUGIN: OnceLock<&'static dyn Plugin> = OnceLock::new();

/// LLVM's `PassPluginLibraryInfo`, version 2.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut RawPassBuilder),
    before_code_generation:
        extern "C" fn(LLVMModuleRef, *mut RawTargetMachine, i32, *mut c_void) -> bool,
}

impl PluginInfo {
    pub fn new(plugin: &'static dyn Plugin) -> Self {
        PLUGIN.get_or_init(|| {
            // The passes emit inline assembly, for which flang has no parser ready.
            unsafe { tailor_initialize_assembly_parsers() };
            plugin
        });
        Self {
            api_version: 2,
            name: c"tailor".as_ptr(),
            version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
            register: tailor_register_callbacks,
            before_code_generation,
        }
    }
}

/// Makes the library that this crate is linked into a pass plugin.
#[macro_export]
macro_rules! export_plugin {
    ($plugin:expr) => {
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        extern "C" fn llvmGetPassPluginInfo() -> $crate::pass::PluginInfo {
            $crate::ffi::contain(|| $crate::pass::PluginInfo::new($plugin))
        }
    };
}

fn plugin() -> &'static dyn Plugin {
    *PLUGIN.get().expect("LLVM reaches a plugin only through its description")
}

/// Returns that it has generated no code itself.
extern "C" fn before_code_generation(
    module: LLVMModuleRef,
    machine: *mut RawTargetMachine,
    _file_type: i32,
    _output: *mut c_void,
) -> bool {
    contain(|| {
        let sectioning = if unsafe { tailor_has_block_sections(machine) } {
            Sectioning::Blocks
        } else if unsafe { tailor_has_function_sections(machine) } {
            Sectioning::Functions
        } else {
            Sectioning::File
        };
        plugin().before_code_generation(Module::new(module), sectioning);
        false
    })
}

#[unsafe(no_mangle)]
extern "C" fn tailor_plugin_passes_at(hook: Hook, names: Sink) {
    contain(|| plugin().passes_at(hook).into_iter().for_each(|name| names.put(name)))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_plugin_has_pass(element: Str, unit: Unit) -> bool {
    contain(|| plugin().has_pass(&element.text(), unit))
}

/// Runs a pass on the function or, if that is null, on the module. Returns whether it changed.
#[unsafe(no_mangle)]
extern "C" fn tailor_plugin_run(
    invocation: Invocation,
    element: Str,
    raw: *mut RawHost,
    module: LLVMModuleRef,
    function: LLVMValueRef,
) -> bool {
    contain(|| {
        let host = Host { raw, invocation, module: Module::new(module) };
        let Some(function) = Function::nullable(function) else {
            plugin().run_on_module(&host, &element.text());
            return true;
        };
        plugin().run_on_function(&host, function, &element.text())
    })
}
