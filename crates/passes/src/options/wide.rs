//! Passes wide vectors in registers wherever the source gives a function AVX, as `-mavx` does.
//!
//! Clang lays out every signature for the file's target, so it passes them as `byval` and `sret`
//! pointers. A direct call follows its callee's definition or `target` attribute. A call through
//! a pointer or a plain prototype follows its caller, as in GCC.

use tailor_llvm::{
    Attributes, CallingConvention, Function, Inst, Module, Severity, Slot, Type, Value,
};
use tailor_model::arch::x86::X86_64;

use super::file::File;
use crate::abi::{self, widest};
use crate::ir::{Facts, Named, is_dispatcher, names, readable, target};
use crate::pass::Context;

const NARROW_BITS: u64 = X86_64.portable_vector_bits;

/// The types that are passed as one wide vector, where there are registers for it.
pub struct Vectors<'m> {
    module: Module<'m>,
    structs: Vec<Type<'m>>,
}

/// For each parameter, the vector that takes the place of its pointer.
type Plan<'m> = Vec<Option<Type<'m>>>;

impl<'m> Vectors<'m> {
    /// Reads the front end's markers, and deletes them.
    pub fn take(cx: &Context<'_, 'm>) -> Self {
        let mut structs = Vec::new();
        for marker in
            cx.module.variables().into_iter().filter(|at| at.is_under(names::VECTOR_STRUCT))
        {
            structs.push(marker.value_type());
            marker.erase_if_unused();
        }
        Self { module: cx.module, structs }
    }

    /// The vector that a parameter in memory would be with registers of `bits`.
    fn register(&self, parameter: Attributes<'m>, bits: u64) -> Option<Type<'m>> {
        let ty = parameter.get("byval").or_else(|| parameter.get("sret"))?.type_value()?;
        let size = self.module.bits_of(ty).filter(|&size| size > NARROW_BITS && size <= bits)?;
        if ty.is_vector() {
            return (self.module.bits_of(ty.scalar())? <= 64).then_some(ty);
        }
        let lanes = u32::try_from(size / 64).ok()?;
        self.structs
            .contains(&ty)
            .then(|| vector_in(ty).unwrap_or(self.module.int(64).vector(lanes)))
    }

    fn plan(
        &self,
        signature: Type<'m>,
        bits: u64,
        slot: impl Fn(Slot) -> Attributes<'m>,
    ) -> Option<Plan<'m>> {
        // Variadic arguments stay in memory.
        let named = signature.parts().len() - 1;
        let plan: Plan =
            (0..named).map(|index| self.register(slot(Slot::Parameter(index)), bits)).collect();
        plan.iter().any(Option::is_some).then_some(plan)
    }

    /// Whether the function passes anything differently under another target.
    pub fn is_in_signature(&self, function: Function<'m>) -> bool {
        widest(self.module, function.signature()) > NARROW_BITS
            || self
                .plan(function.signature(), u64::MAX, |slot| function.attributes_of(slot))
                .is_some()
    }

    /// The same for a call.
    pub fn is_in_call(&self, call: Inst<'m>) -> bool {
        widest(self.module, call.called_signature()) > NARROW_BITS
            || self
                .plan(call.called_signature(), u64::MAX, |slot| call.attributes_of(slot))
                .is_some()
    }
}

/// The vector that fills a struct.
fn vector_in(ty: Type<'_>) -> Option<Type<'_>> {
    match ty.parts()[..] {
        _ if ty.is_vector() => Some(ty),
        [only] => vector_in(only),
        _ => None,
    }
}

fn register_bits(file: &File, function: Function) -> u64 {
    X86_64.register_bits(file.features(function))
}

/// Whether this is one of the versions that clang makes of a function with several `target`
/// attributes. The front end records the target of every other definition, but for intrinsics and
/// thunks. A thunk's address is unnamed, as is that of any virtual function, which has no versions.
fn is_clangs_version(file: &File, function: Function) -> bool {
    let is_recorded =
        function.has_fact(names::OWN_TARGET) || function.has_fact(names::GIVEN_TARGET);
    !function.is_declaration()
        && !file.is_plain(function)
        && !is_recorded
        && !function.has_unnamed_address()
        && !function.attributes().has("alwaysinline")
}

/// Whether a resolver chooses among such versions. Unless they are local, every file may have it.
fn is_clangs_resolver(file: &File, resolver: Function) -> bool {
    let mut choices =
        resolver.insts().flat_map(|inst| inst.operands()).filter_map(Value::as_function);
    resolver.is_one_definition() || choices.any(|choice| is_clangs_version(file, choice))
}

/// The registers in which a function takes its own parameters.
fn own_bits(file: &File, function: Function) -> u64 {
    // Clang's versions of one function must all take what the default one takes.
    let is_version = is_clangs_version(file, function);
    let is_inlined = function.attributes().has("alwaysinline")
        && function.is_local()
        && !function.is_address_taken();
    register_bits(file, if is_version || is_inlined { file.baseline } else { function })
}

/// The registers in which a call passes its arguments.
fn call_bits(file: &File, call: Inst) -> u64 {
    let named = call.called_value().and_then(|callee| callee.as_global());
    if named
        .and_then(|named| named.as_ifunc_resolver())
        .is_some_and(|at| is_clangs_resolver(file, at))
    {
        return register_bits(file, file.baseline);
    }
    // The operand of an alias is its function.
    let behind = named
        .filter(|named| !named.is_variable())
        .and_then(|named| named.as_function().or_else(|| named.operand(0).as_function()));
    let decides = |callee: &Function| {
        callee.signature() == call.called_signature()
            && (!callee.is_declaration() || !file.is_plain(*callee))
    };
    behind
        .filter(decides)
        .map_or_else(|| register_bits(file, call.function()), |callee| own_bits(file, callee))
}

fn is_system_v(convention: CallingConvention) -> bool {
    [CallingConvention::C, CallingConvention::X86_64_SYSV].contains(&convention)
}

pub fn pass_in_registers<'m>(cx: &Context<'_, 'm>, file: &File, vectors: &Vectors<'m>) {
    if cx.machine().is_none_or(|machine| machine.arch.wide_registers.is_empty()) {
        return;
    }
    let file_bits = register_bits(file, file.baseline);
    let functions = cx.module.functions();
    if functions.iter().all(|&at| file.is_plain(at) || register_bits(file, at) <= file_bits) {
        return;
    }
    check_indirect_calls(file, vectors, &functions);
    // What the file's own registers could hold, clang left in memory for another reason.
    let beyond_file = |plan: Plan<'m>| {
        let is_new = |ty: &Type<'m>| widest(cx.module, *ty) > file_bits;
        let plan: Plan = plan.into_iter().map(|ty| ty.filter(is_new)).collect();
        plan.iter().any(Option::is_some).then_some(plan)
    };
    let for_call = |call: Inst<'m>| {
        let plan =
            |bits| vectors.plan(call.called_signature(), bits, |slot| call.attributes_of(slot));
        plan(u64::MAX).filter(|_| is_system_v(call.calling_convention()))?;
        Some((call, beyond_file(plan(call_bits(file, call))?)?))
    };
    let for_function = |function: Function<'m>| {
        let plan =
            |bits| vectors.plan(function.signature(), bits, |slot| function.attributes_of(slot));
        plan(u64::MAX).filter(|_| is_system_v(function.calling_convention()))?;
        Some((function, beyond_file(plan(own_bits(file, function))?)?))
    };
    let calls: Vec<_> =
        functions.iter().flat_map(|function| function.calls()).filter_map(for_call).collect();
    let signatures: Vec<_> = functions.into_iter().filter_map(for_function).collect();
    for (call, plan) in calls {
        make_legal(call.function(), &plan);
        call.pass_in_registers(&plan);
    }
    for (function, plan) in signatures {
        make_legal(function.take_in_registers(&plan), &plan);
    }
}

fn make_legal<'m>(function: Function<'m>, plan: &Plan<'m>) {
    for &ty in plan.iter().flatten() {
        target::make_legal(function, widest(function.module(), ty).next_power_of_two());
    }
}

/// Puts an adapter into each direct call whose two sides have different registers for its vectors.
pub fn adapt_calls<'m>(cx: &Context<'_, 'm>, file: &File) {
    let Some(machine) = cx.machine() else { return };
    for callee in cx.module.functions() {
        let wanted = widest(cx.module, callee.signature());
        let decides = !callee.is_declaration() || !file.is_plain(callee);
        if wanted <= NARROW_BITS
            || !decides
            || callee.is_intrinsic()
            || callee.attributes().has("alwaysinline")
        {
            continue;
        }
        let bits = |function| register_bits(file, function).min(wanted);
        // A constructor is called by an alias.
        let names = callee.users().into_iter().filter(|user| user.as_global().is_some());
        let calls_of = |name: Value<'m>| {
            let users = name.users().into_iter().filter_map(Value::as_inst);
            users.filter(move |call| {
                call.called_value() == Some(name) && call.called_signature() == callee.signature()
            })
        };
        for call in names.chain([callee.into()]).flat_map(calls_of).collect::<Vec<_>>() {
            if is_dispatcher(call.function()) || bits(call.function()) == bits(callee) {
                continue;
            }
            if call.is_must_tail() {
                call.report(Severity::Error, "a guaranteed tail call cannot pass wide vectors to a function with other vector registers");
            } else {
                abi::adapt_to_callee(machine, call, callee);
            }
        }
    }
}

/// Warns of each call through a pointer that may reach a function of this file which takes its
/// vectors in other registers.
fn check_indirect_calls<'m>(file: &File, vectors: &Vectors<'m>, functions: &[Function<'m>]) {
    let shape_of = |at: Function<'m>| {
        (at.signature(), vectors.plan(at.signature(), u64::MAX, |slot| at.attributes_of(slot)))
    };
    let is_candidate = |at: &Function<'m>| {
        (!at.is_declaration() || !file.is_plain(*at))
            && at.is_address_taken()
            && vectors.is_in_signature(*at)
    };
    let candidates: Vec<_> = functions.iter().copied().filter(is_candidate).collect();
    let calls =
        functions.iter().filter(|_| !candidates.is_empty()).flat_map(|function| function.calls());
    for call in calls.filter(|call| call.called_value().is_some_and(|callee| !callee.is_constant()))
    {
        let signature = call.called_signature();
        let shape = (signature, vectors.plan(signature, u64::MAX, |slot| call.attributes_of(slot)));
        let types = shape.1.iter().flatten().flatten().chain([&signature]);
        let wanted = types.map(|&ty| widest(vectors.module, ty)).max().unwrap_or_default();
        let agrees = |callee: &Function| {
            own_bits(file, *callee).min(wanted) == register_bits(file, call.function()).min(wanted)
        };
        let possible: Vec<_> =
            candidates.iter().copied().filter(|&callee| shape_of(callee) == shape).collect();
        if let Some(&callee) = possible.first().filter(|_| !possible.iter().any(agrees)) {
            let message = format!(
                "'{}' passes wide vectors through a pointer, but not as '{}' takes them; give both the same target",
                readable(call.function()),
                readable(callee)
            );
            call.report(Severity::Warning, &message);
        }
    }
}
