//! Keeps a clone's target from changing how wide vectors are passed.
//!
//! The back end chooses registers for a wide vector by the target of the function that it is
//! compiling. A call across targets therefore goes through an adapter, which is compiled for the
//! callee's side and receives the wide values in memory.

mod local;

pub use local::PLAIN_CALLS;
use tailor_llvm::{Builder, Function, Inst, Module, Type, Value};
use tailor_model::ir::Fact;

use crate::arch::Machine;
use crate::ir::{Facts, names, target};
use crate::pass::Context;

/// For each of a target's attributes, the fact in which a call notes it.
const NOTES: [Fact<String>; 4] =
    [names::CALL_CPU, names::CALL_FEATURES, names::CALL_TUNING, names::CALL_VECTOR_WIDTH];

/// Whether a value of this type, or a call with this signature, is passed differently by different targets.
pub fn is_wide<'m>(machine: &Machine, module: Module<'m>, ty: Type<'m>) -> bool {
    if ty.is_vector() {
        let is_mask = ty.scalar().int_bits() == Some(1);
        return is_mask
            || module.bits_of(ty).is_some_and(|bits| bits > machine.arch.portable_vector_bits);
    }
    ty.parts().into_iter().any(|part| is_wide(machine, module, part))
}

/// What of a function's target decides how it passes the values of a signature.
pub fn passing<'m>(
    machine: &Machine,
    function: Function<'m>,
    signature: Type<'m>,
) -> Option<(u64, bool)> {
    let module = function.module();
    is_wide(machine, module, signature).then(|| {
        let bits = machine.arch.register_bits(|name| machine.has(function, name));
        let feature = machine.arch.set_of(machine.arch.convention_feature);
        (bits.min(widest(module, signature)), machine.features_of(function).contains(feature))
    })
}

/// The size of the widest vector in a type or signature.
pub fn widest<'m>(module: Module<'m>, ty: Type<'m>) -> u64 {
    if ty.is_vector() {
        return module.bits_of(ty).unwrap_or(u64::MAX);
    }
    ty.parts().into_iter().map(|part| widest(module, part)).max().unwrap_or(0)
}

pub fn is_wide_call(machine: &Machine, call: Inst) -> bool {
    let module = call.function().module();
    let is_real = !call.callee().is_some_and(|callee| callee.is_llvms())
        && call.called_value().and_then(Value::as_inline_asm).is_none();
    let mut types = call.operands().map(Value::ty).chain([call.ty()]);
    is_real && types.any(|ty| is_wide(machine, module, ty))
}

fn wide_calls<'m>(machine: &Machine, function: Function<'m>) -> Vec<Inst<'m>> {
    function.calls().filter(|&call| is_wide_call(machine, call)).collect()
}

fn note(call: Inst, side: Function) {
    for (name, note) in target::ATTRIBUTES.into_iter().zip(NOTES) {
        call.set_fact(note, &side.attributes().text(name).unwrap_or_default());
    }
}

/// Notes on each wide call which convention it uses, before cloning and inlining move it.
pub fn note_conventions(cx: &Context, machine: &Machine) {
    for function in cx.module.definitions() {
        for call in wide_calls(machine, function)
            .into_iter()
            .filter(|&call| !call.has_fact(names::CALL_CPU))
        {
            let callee = call.callee().filter(|callee| target::features(*callee).is_some());
            // A function with a target of its own calls a prototype by that target.
            let has_own = function.has_fact(names::OWN_TARGET);
            let callee = callee.filter(|callee| !(has_own && callee.is_declaration()));
            note(call, callee.unwrap_or(function));
        }
    }
}

/// Adapts each noted call of a version whose target is not the noted one.
pub fn keep_conventions(machine: &Machine, version: Function) {
    for call in wide_calls(machine, version) {
        let differs = |note, own: Option<String>| {
            call.fact(note).is_some_and(|side: String| side != own.unwrap_or_default())
        };
        if differs(names::CALL_CPU, target::cpu(version))
            || differs(names::CALL_FEATURES, target::features(version))
        {
            adapt(machine, call);
        }
    }
}

pub fn forget_conventions(machine: &Machine, function: Function) {
    for call in wide_calls(machine, function) {
        NOTES.into_iter().for_each(|note| call.remove_fact(note));
    }
}

/// Adapts a direct call to the convention of its callee.
pub fn adapt_to_callee(machine: &Machine, call: Inst, callee: Function) {
    note(call, callee);
    adapt(machine, call);
}

fn adapt<'m>(machine: &Machine, call: Inst<'m>) {
    let (caller, module) = (call.function(), call.function().module());
    let is_wide = |value: Value| is_wide(machine, module, value.ty());
    let first = caller.insts().next().expect("a caller has instructions");
    let slot = |value: Value<'m>| Builder::before(first).alloca(value.ty());

    let mut builder = Builder::before(call);
    let mut inputs = call.arguments();
    inputs.extend(call.called_value().filter(|callee| !callee.is_constant()));
    let pass = |&value| {
        if !is_wide(value) {
            return value;
        }
        let slot = slot(value).into();
        builder.store(value, slot);
        slot
    };
    let mut passed: Vec<Value> = inputs.iter().map(pass).collect();
    let result: Option<Value> = is_wide(*call).then(|| slot(*call).into());
    passed.extend(result);

    let adapter = define_adapter(call, &inputs, &passed);
    let outer = match call.invoke_destinations() {
        None => builder.call(adapter, &passed),
        Some((normal, unwind)) => {
            let returned = caller.add_block();
            normal.replace_phi_predecessor(call.block(), returned);
            let invoke =
                builder.invoke(adapter.signature(), adapter.into(), &passed, (returned, unwind));
            builder = Builder::before(Builder::at_end(returned).located_at(call).jump(normal));
            invoke
        }
    };
    outer.attributes().copy("strictfp", call.attributes());
    call.replace_with(result.map_or(outer, |slot| builder.load(call.ty(), slot)));
}

/// A function that takes `passed`, recovers `inputs` from it, and makes the call.
/// An extra, last value in `passed` is where the result goes.
fn define_adapter<'m>(call: Inst<'m>, inputs: &[Value<'m>], passed: &[Value<'m>]) -> Function<'m> {
    let (caller, module) = (call.function(), call.function().module());
    let returns = if passed.len() > inputs.len() { module.void() } else { call.ty() };
    let types: Vec<_> = passed.iter().map(|value| value.ty()).collect();
    let adapter = module.add_function(names::ADAPTER.text, returns.function(&types));
    adapter.make_local();
    adapter.attributes().add("noinline");
    for name in ["uwtable", "strictfp", "frame-pointer"] {
        adapter.attributes().copy(name, caller.attributes());
    }
    for (name, note) in target::ATTRIBUTES.into_iter().zip(NOTES) {
        call.fact(note)
            .filter(|value| !value.is_empty())
            .inspect(|value| adapter.attributes().set(name, value));
    }

    let builder = Builder::at_end(adapter.add_block());
    let parameters = adapter.parameters();
    let recover = |(input, &parameter): (&Value<'m>, &Value<'m>)| {
        if input.ty() == parameter.ty() {
            parameter
        } else {
            builder.load(input.ty(), parameter).into()
        }
    };
    let mut arguments: Vec<_> = inputs.iter().zip(&parameters).map(recover).collect();
    let callee =
        call.called_value().filter(|callee| callee.is_constant()).or_else(|| arguments.pop());
    let inner = builder.call_value(
        call.called_signature(),
        callee.expect("a call has a callee"),
        &arguments,
    );
    inner.set_calling_convention(call.calling_convention());
    inner.copy_signature_attributes(call);
    for name in ["noinline", "strictfp"] {
        inner.attributes().copy(name, call.attributes());
    }
    match parameters.get(inputs.len()) {
        Some(&result) => builder.ret(Some(builder.store(inner.into(), result).into())),
        None => builder.ret(Some(inner.into())),
    };
    adapter
}
