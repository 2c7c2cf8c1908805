//! Takes the calls of the elementary functions, before LLVM can fold or rewrite them.

use tailor_llvm::{Builder, Function, Inst, Linkage, Severity, Type, Value};
use tailor_model::arch::Isa;
use tailor_model::fp::elementary::{Elementary, SINCOS, read_symbol};
use tailor_model::fp::{Env, Format, Op};

use super::errno;
use crate::fp::operation::{Emitter, Operation};
use crate::fp::{calls, carrier, source};
use crate::ir::float::format;
use crate::ir::{Facts, Named, names, target};
use crate::pass::{Context, Pass, When};

pub const CLAIM: Pass = Pass {
    name: "tailor-claim-libm",
    about: "Under -fcorrect-libm, make operations of the calls of elementary functions",
    when: When::Finishing,
    run,
};

/// What a call computes.
struct Claim<'m> {
    /// That of one of the functions, or `SINCOS`.
    name: String,
    env: Env,
    operands: Vec<Value<'m>>,
    sets_errno: bool,
}

fn run(cx: &Context) {
    if !cx.options.fp.correct_libm {
        return;
    }
    let declared = cx.module.functions().into_iter().filter(|&it| library_function(it).is_some());
    declared.filter(|it| it.is_address_taken()).for_each(|it| stand_in_for(cx, it));
    let mut changed = Vec::new();
    for function in cx.module.definitions() {
        for call in function.calls().collect::<Vec<_>>() {
            let Some(claim) = of_library(call).or_else(|| of_intrinsic(call)) else { continue };
            changed.push(function);
            match refusal(cx, call) {
                Some(cause) => call.report(
                    Severity::Error,
                    &format!("-fcorrect-libm cannot round '{}' correctly {cause}", claim.name),
                ),
                None => claim.apply(call.without_unwinding()),
            }
        }
    }
    cx.set_apart(changed, ".correct");
}

fn refusal(cx: &Context, call: Inst) -> Option<String> {
    let triple = cx.platform().triple;
    let is_known = matches!(triple.isa, Isa::X86_64 | Isa::AArch64 | Isa::RiscV64)
        && (triple.is_linux || (triple.is_mingw && triple.isa == Isa::X86_64))
        && !triple.is_big_endian
        && !triple.has_short_pointers;
    if !is_known {
        Some(format!(
            "for {}: it needs Linux on x86-64, AArch64 or RV64, or MinGW on x86-64",
            cx.platform().name
        ))
    } else if call.ty().is_scalable() {
        Some("on a scalable vector".to_owned())
    } else {
        call.is_must_tail().then(|| "in a guaranteed tail call".to_owned())
    }
}

fn operand_count(name: &str) -> usize {
    Elementary::named(name).map_or(1, |function| function.operands)
}

/// The name and signature of what a declaration computes, unless the program has a function of its own by that name.
fn library_function(callee: Function<'_>) -> Option<(String, Type<'_>)> {
    let (module, symbol) = (callee.module(), callee.name());
    let (name, format) = read_symbol(&symbol)?;
    let ty = module.ieee_type(format.bits());
    let signature = match name {
        SINCOS => module.void().function(&[ty, module.pointer(), module.pointer()]),
        _ => ty.function(&vec![ty; operand_count(name)]),
    };
    let is_librarys = match callee.linkage() {
        Linkage::LLVMAvailableExternallyLinkage => true,
        linkage => callee.is_declaration() && linkage != Linkage::LLVMExternalWeakLinkage,
    };
    is_librarys.then(|| (name.to_owned(), signature))
}

/// A pointer to the function must give the same results.
fn stand_in_for<'m>(cx: &Context<'_, 'm>, library: Function<'m>) {
    let Some((_, signature)) = library_function(library).filter(|it| it.1 == library.signature())
    else {
        return;
    };
    let symbol = names::LIBM_ADDRESS.symbol(&library.name());
    let stand_in = cx.module.add_function(&symbol, signature);
    library.replace_address_with(*stand_in);
    stand_in.make_shared_hidden();
    stand_in.copy_type_marks(library);
    cx.spell_out_target(stand_in);
    if let Some(model) = cx.module.definitions().first() {
        for name in target::PROTECTIONS.into_iter().chain(["uwtable"]) {
            stand_in.attributes().copy(name, model.attributes());
        }
    }
    stand_in.attributes().add("nounwind");
    let builder = Builder::at_end(stand_in.add_block());
    let call = builder.call(library, &stand_in.parameters());
    // A caller in any file may have changed the mode, and may read the flags.
    call.attributes().add("strictfp");
    stand_in.add_fact(names::STATUS_READ);
    builder.ret((!call.ty().is_void()).then_some(*call));
}

fn of_library(call: Inst<'_>) -> Option<Claim<'_>> {
    let (name, signature) = library_function(call.callee()?)?;
    (signature.parts() == call.called_signature().parts()).then_some(())?;
    let unknown = Env { dynamic_rounding: None, ..Env::DEFAULT };
    let env = calls::env_of(call).unwrap_or_else(|| match call.attributes().has("strictfp") {
        true if call.function().has_fact(names::STATUS_READ) => {
            source::with_exceptions(call, unknown, "strict")
        }
        true => unknown,
        false => Env::DEFAULT,
    });
    let sets_errno = call.touches_memory() || call.function().is_under(names::LIBM_ADDRESS);
    Some(Claim { name, env, operands: call.arguments(), sets_errno })
}

/// Clang uses these where `errno` is not to be set, and so does rustc.
fn of_intrinsic(call: Inst<'_>) -> Option<Claim<'_>> {
    let operation = carrier::read(call).or_else(|| Operation::of_plain(call))?;
    let name = match &operation.op {
        Op::Other(symbol) => symbol.split('.').nth(1)?.to_owned(),
        op => op.to_string(),
    };
    let is_common =
        matches!(format(operation.operands.first()?.ty())?, Format::Float | Format::Double);
    let Operation { env, operands, .. } = operation;
    (is_common && (name == SINCOS || Elementary::named(&name).is_some())).then_some(Claim {
        name,
        env,
        operands,
        sets_errno: false,
    })
}

impl<'m> Claim<'m> {
    fn apply(&self, call: Inst<'m>) {
        let emitter = Emitter::before(call);
        let compute = |name: &str| {
            let function = Elementary::named(name).expect("it was claimed by this name");
            let operands = &self.operands[..function.operands];
            let operation =
                Operation::new(Op::Correct(function), self.env, operands, operands[0].ty());
            let result = *emitter.carrier(&operation);
            if self.sets_errno {
                errno::add_check(&emitter, function, result, operands);
            }
            result
        };
        if self.name != SINCOS {
            return call.replace_with(compute(&self.name));
        }
        let both = ["sin", "cos"].map(compute).into_iter();
        if call.ty().is_void() {
            both.zip(&self.operands[1..]).for_each(|(it, &to)| _ = emitter.builder.store(it, to));
            return call.erase();
        }
        let put = |pair, (index, it)| emitter.builder.set_field(pair, index, it);
        call.replace_with(both.enumerate().fold(call.ty().poison(), put));
    }
}
