//! OpenCL C on a CPU: each kernel becomes two C functions, and builtins become LLVM's operations.

mod entry;
mod operations;
mod work_item;

use std::collections::HashSet;

use tailor_llvm::{CallingConvention, Function, Inst, Severity};
use tailor_model::arch::Isa;
use tailor_model::packs::Demangled;

use crate::ir::{self};
use crate::packs::report_uses;
use crate::pass::{Context, Pass, When};

pub const KERNELS: Pass = Pass {
    name: "tailor-opencl",
    about: "Give each OpenCL kernel its C entries, and resolve OpenCL's builtins",
    when: When::Finishing,
    run,
};

/// Clang puts a kernel's code in a function of this prefix, which has the C convention.
const BODY_PREFIX: &str = "__clang_ocl_kern_imp_";

/// How the unmangled names start that clang gives to builtins.
const UNMANGLED: [&str; 13] = [
    "__to_",
    "__enqueue_",
    "__get_kernel_",
    "__get_pipe_",
    "__read_pipe",
    "__write_pipe",
    "__reserve_",
    "__commit_",
    "__work_group_",
    "__sub_group_",
    "__translate_sampler_",
    "__spirv_",
    BODY_PREFIX,
];

fn run(cx: &Context) {
    let module = cx.module;
    let spir = [CallingConvention::SPIR_KERNEL, CallingConvention::SPIR_FUNCTION];
    let has_spir = |function: &Function| spir.contains(&function.calling_convention());
    if !(ir::is_opencl(module) || module.functions().iter().any(has_spir))
        // A device has an OpenCL implementation of its own.
|| cx.platform().triple.isa == Isa::Device
    {
        return;
    }
    let is_kernel = |function: &Function| function.calling_convention() == spir[0];
    let kernels: Vec<_> = module.definitions().into_iter().filter(is_kernel).collect();
    // A CPU's back end rejects these conventions, and its work-items never wait for each other.
    for function in module.functions() {
        function.attributes().remove("convergent");
        if has_spir(&function) {
            function.set_calling_convention(CallingConvention::C);
        }
        for call in function.calls() {
            call.attributes().remove("convergent");
            if spir.contains(&call.calling_convention()) {
                call.set_calling_convention(CallingConvention::C);
            }
        }
    }
    // Only a variable in `local` memory starts undefined.
    for variable in module.variables() {
        if variable.is_local() && variable.initializer().is_some_and(|value| value.is_undefined()) {
            variable.make_per_thread();
        }
    }

    let mut queries = Vec::new();
    for declaration in module.functions().into_iter().filter(|found| found.is_declaration()) {
        if work_item::query_of(declaration).is_some() {
            queries.push(declaration);
        } else if !operations::expand(declaration) {
            refuse(declaration);
        }
    }
    let askers = askers(&queries);
    let is_sound = absorb_all(&askers, &kernels);
    for kernel in kernels.into_iter().filter(|_| is_sound) {
        let body = module.function(&format!("{BODY_PREFIX}{}", kernel.name()));
        if let Err(cause) = entry::define(kernel, body) {
            body.unwrap_or(kernel).report(Severity::Error, &cause);
        }
    }
    // What asks for its work-item means nothing outside the entries, which now hold copies.
    let mut left: Vec<_> = module.definitions();
    left.retain(|&function| {
        function.calls().any(|call| call.callee().is_some_and(|callee| queries.contains(&callee)))
    });
    for function in left.into_iter().chain(queries) {
        function.erase_if_unused();
    }
}

/// Refuses a declaration if it is one of OpenCL's builtins.
fn refuse(declaration: Function) {
    let symbol = declaration.name();
    let message = if let Some(kernel) = symbol.strip_prefix(BODY_PREFIX) {
        format!("the kernel '{kernel}' must be defined in the file that calls it")
    } else {
        let is_unmangled =
            symbol == "printf" || UNMANGLED.iter().any(|start| symbol.starts_with(start));
        let demangled = Demangled::of(&symbol).map(|found| found.name);
        let Some(name) = demangled.or(is_unmangled.then(|| symbol.trim_start_matches('_'))) else {
            return;
        };
        format!("the OpenCL builtin '{name}' is not supported: tailor is no OpenCL runtime")
    };
    report_uses(declaration, &message);
}

/// The functions that reach a work-item function, callers after their callees where that is possible.
fn askers<'m>(queries: &[Function<'m>]) -> Vec<Function<'m>> {
    let (mut found, mut next) = (queries.to_vec(), 0);
    let mut seen: HashSet<_> = queries.iter().copied().collect();
    while let Some(&callee) = found.get(next) {
        found.extend(
            callee
                .call_sites()
                .into_iter()
                .map(Inst::function)
                .filter(|&caller| seen.insert(caller)),
        );
        next += 1;
    }
    found.split_off(queries.len())
}

/// Inlines the askers into each other, leaves first, and says whether that was possible.
fn absorb_all<'m>(askers: &[Function<'m>], kernels: &[Function<'m>]) -> bool {
    let mut open: Vec<_> =
        askers.iter().copied().filter(|asker| !kernels.contains(asker)).collect();
    while !open.is_empty() {
        let calls_open = |asker: &Function| {
            asker.calls().filter_map(Inst::callee).any(|callee| open.contains(&callee))
        };
        let Some(leaf) = open.iter().position(|asker| !calls_open(asker)) else {
            open[0].report(Severity::Error, "OpenCL C does not allow recursion");
            return false;
        };
        let leaf = open.remove(leaf);
        let is_body = leaf.name_starts_with(BODY_PREFIX);
        if !leaf.is_used() && !leaf.is_local() && !is_body {
            let message = format!(
                "'{}' is left out: it uses work-item functions, so only this file's kernels can call it",
                leaf.name()
            );
            leaf.report(Severity::Warning, &message);
        }
        // A kernel's own call of its body shows how the arguments are passed, so it stays.
        for call in leaf.call_sites() {
            if !(is_body && kernels.contains(&call.function())) {
                call.inline();
            }
        }
    }
    true
}
