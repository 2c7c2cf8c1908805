//! The front end's part in passing wide vectors as the function's own target has it.
//!
//! Clang lays out every call for the file's target. The passes put that right, but only the AST
//! knows which structs count as one vector.

use tailor_llvm::ffi::contain;
use tailor_model::arch::Architecture;
use tailor_model::function_options::Origin;
use tailor_model::ir::names;

use crate::clang::{Complaint, File, Function, Quality, Type, TypeKind};

/// The file's architecture, if a function's target can change how it passes vectors there.
pub fn with_wide_registers(file: File) -> Option<&'static Architecture> {
    file.platform().triple.architecture().filter(|arch| !arch.wide_registers.is_empty())
}

/// The size of a type that some target passes as one vector, though the file's target does not.
fn wide_bits(file: File, arch: &Architecture, ty: Type) -> Option<u64> {
    let bits = ty.facts(file).bits;
    let (feature, _) = arch.wide_registers.iter().find(|&&(_, width)| width == bits)?;
    (ty.layout(file).is_one_vector() && !file.features(None).has(feature)).then_some(bits)
}

#[unsafe(no_mangle)]
extern "C" fn tailor_is_wide_vector(file: File, ty: Type) -> bool {
    contain(|| with_wide_registers(file).and_then(|arch| wide_bits(file, arch, ty)).is_some())
}

/// Checks how a function with a target of its own passes its values.
pub fn check(file: File, function: Function) {
    let Some(arch) = with_wide_registers(file) else { return };
    let (own, types) = (file.features(Some(function)), function.passed_types());
    let is_in_sse = |ty: &Type| {
        let facts = ty.facts(file);
        facts.kind == TypeKind::Vector || (facts.kind == TypeKind::Float && facts.bits <= 64)
    };
    if !own.has("sse")
        && file.features(None).has("sse")
        && types.iter().any(is_in_sse)
        && function.fact(names::GIVEN_TARGET) != Some(Origin::Borrowed)
    {
        let message = "this function's target is refused: without SSE, its floating-point arguments or result would change the ABI";
        file.report(function.place(), Complaint::Error, message);
    }
    let registers = arch.register_bits(|name| own.has(name));
    if types.iter().filter_map(|&ty| wide_bits(file, arch, ty)).any(|bits| bits <= registers)
        && function.is(Quality::ExternallyVisible)
        && !function.is(Quality::Inlined)
        && !function.is(Quality::Instance)
    {
        let message = format!(
            "'{}' passes wide vectors in registers, as GCC and -mavx do; callers that clang compiles without -mavx pass them in memory",
            function.name()
        );
        file.report(function.place(), Complaint::Abi, &message);
    }
}
