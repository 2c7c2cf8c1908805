//! Turns annotated instructions and constrained intrinsics into carriers.

use tailor_llvm::{Function, Inst, Metadata, Severity, Value};
use tailor_model::fp::{Env, Fixed, FunctionEnv, Op, Predicate, Rounding};

use super::operation::{Emitter, Operation, respell};
use super::{calls, carrier, function_env, regions, source};
use crate::ir::float::flags_of;
use crate::ir::{Attached, Facts, names};
use crate::pass::Context;

const CONSTRAINED: &str = "llvm.experimental.constrained.";

pub fn run(cx: &Context) {
    let module = cx.module;
    for function in module.functions() {
        let stated = [names::FIXED_ENV.any(), names::STATUS_READ, names::FP_MEMORY.any()];
        if stated.into_iter().any(|fact| function.has_fact(fact)) {
            carrier::set_in_use(module);
        }
        if let Some(Err(fault)) = function.checked_fact(names::FIXED_ENV) {
            function.report(Severity::Error, &fault);
        }
    }
    regions::apply(cx);
    for function in module.definitions() {
        lift_function(function);
        source::apply_options(cx, function);
    }
    for function in
        module.functions().into_iter().filter(|function| function.name_starts_with(CONSTRAINED))
    {
        function.erase_if_unused();
    }
}

/// Replaces a call by an operation on its arguments, under a constant mode.
pub fn round(call: Inst, op: Op, mode: Rounding) {
    let env = Env { rounding: Some(mode), ..Env::DEFAULT };
    let operation = Operation::new(op, env, &call.arguments(), call.ty());
    call.replace_with(Emitter::before(call).carrier(&operation));
}

fn lift_function(function: Function) {
    for inst in function.insts().collect::<Vec<_>>() {
        match annotated(inst).map(|found| found.or_else(|| constrained(inst))) {
            Ok(Some(operation)) => respell(inst, Emitter::before(inst).carrier(&operation)),
            Ok(None) => {}
            Err(fault) => inst.report(Severity::Error, &fault),
        }
    }
    if !function.attributes().has("strictfp") {
        return;
    }
    // The attribute would keep the function from being inlined. Its environment now says what it did.
    function.attributes().remove("strictfp");
    carrier::set_in_use(function.module());
    if !function_env::is_stated(function) {
        function_env::set(
            function,
            &strict_function_env(function).after_inlining(&function_env::of(function)),
        );
    }
    let intrinsic_calls =
        function.calls().filter(|call| call.callee().is_some_and(Function::is_intrinsic));
    intrinsic_calls.for_each(|call| call.attributes().remove("strictfp"));
}

/// The environment of a `strictfp` function, which assumes no more than its operations do.
fn strict_function_env(function: Function) -> FunctionEnv {
    let operations = carrier::all(function)
        .into_iter()
        .map(|(_, operation)| (operation.op.rounds(), operation.env));
    let library_calls = function.calls().filter_map(calls::env_of).map(|env| (true, env));
    let all: Vec<(bool, Env)> = operations.chain(library_calls).collect();
    let mut rounding = all.iter().filter(|&&(rounds, _)| rounds).peekable();
    let never_dynamic =
        rounding.peek().is_some() && rounding.all(|(_, env)| env.effective_rounding().is_some());
    let exceptions_matter = match all.is_empty() {
        true => !function.attributes().has("no-trapping-math"),
        false => all.iter().any(|(_, env)| env.except.is_none()),
    };
    FunctionEnv {
        rounding: if never_dynamic { FunctionEnv::DEFAULT.rounding } else { Fixed::No },
        except: if exceptions_matter { Fixed::No } else { FunctionEnv::DEFAULT.except },
        status_read: exceptions_matter,
        ..FunctionEnv::DEFAULT
    }
}

/// The operation of an instruction that the reader of `fpenv` syntax annotated.
fn annotated(inst: Inst<'_>) -> Result<Option<Operation<'_>>, String> {
    let attribute = inst.is_call().then(|| inst.checked_fact(names::ENV)).flatten();
    let attached = || {
        let text = inst.attachment(names::ENV_NODE)?.operands().pop().and_then(Metadata::as_text);
        Some(text.unwrap_or_default().parse())
    };
    let Some(env) = attribute.or_else(attached).transpose()? else { return Ok(None) };
    if let Some(operation) = Operation::of_plain(inst) {
        return Ok(Some(Operation { env, ..operation }));
    }
    if !inst.is_call()
        || inst.is_must_tail()
        || inst.callee().is_some_and(|callee| callee.is_llvms())
    {
        return Err("this instruction cannot have an fpenv: it is not a floating-point operation"
            .to_owned());
    }
    carrier::set_in_use(inst.function().module());
    calls::set_env(inst, &env);
    Ok(None)
}

/// The operation of a constrained intrinsic.
pub fn constrained(call: Inst<'_>) -> Option<Operation<'_>> {
    let name = call.intrinsic_name()?.strip_prefix(CONSTRAINED)?;
    let is_metadata =
        |value: &Value| value.ty().kind() == tailor_llvm::TypeKind::LLVMMetadataTypeKind;
    let (words, operands): (Vec<_>, Vec<_>) = call.arguments().into_iter().partition(is_metadata);
    let words: Vec<String> =
        words.into_iter().filter_map(|word| Metadata::from(word).as_text()).collect();
    let op = match name {
        "fcmp" | "fcmps" => Op::Compare {
            predicate: Predicate::from_name(words.first()?)?,
            signaling: name == "fcmps",
        },
        _ => Op::from_name(name)?,
    };

    let word = |prefix: &str| words.iter().find_map(|word| word.strip_prefix(prefix));
    let mut env = source::with_exceptions(
        call,
        Env { dynamic_rounding: None, ..Env::DEFAULT },
        word("fpexcept.")?,
    );
    match word("round.") {
        Some("tonearest") => env.dynamic_rounding = Some(Rounding::ToNearest),
        // LLVM takes any other mode as a promise, and clang as an order. Making it static satisfies both.
        mode => env.rounding = mode.and_then(Rounding::from_name),
    }
    Some(Operation { flags: flags_of(call), ..Operation::new(op, env, &operands, call.ty()) })
}
