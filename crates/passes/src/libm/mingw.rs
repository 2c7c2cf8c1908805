//! Replaces the functions of MinGW's library whose results would differ from a clone's instructions.

use tailor_llvm::{Builder, Function, Inst, Opcode, Severity, Type, Value};
use tailor_model::fp::Format;
use tailor_model::stable_hash;

use crate::arch::Machine;
use crate::ir::float::format;
use crate::ir::{Facts, names};
use crate::pass::{Context, Pass, When};

pub const MEND: Pass = Pass {
    name: "tailor-mend-mingw",
    about: "On Windows, give fma and round the baseline code that computes them exactly",
    when: When::Finishing,
    run,
};

/// Each function with its operands, and the feature with which the back end does not call it.
const FUNCTIONS: [(&str, usize, Option<&str>); 2] = [("fma", 3, Some("fma")), ("round", 1, None)];

fn run(cx: &Context) {
    let Some(machine) = cx.machine().filter(|_| cx.platform().triple.is_mingw) else { return };
    warn_of_halves(cx, machine);
    for callee in cx.module.functions().into_iter().filter(|it| it.is_declaration()) {
        let Some((name, count, feature)) =
            FUNCTIONS.into_iter().find(|row| computes(callee, row.0, row.1))
        else {
            continue;
        };
        for call in
            callee.call_sites().into_iter().filter(|it| it.called_signature() == callee.signature())
        {
            let is_strict = call.attributes().has("strictfp");
            let own = feature.or(Some("sse4.1").filter(|_| !is_strict));
            let is_inline =
                callee.is_intrinsic() && own.is_some_and(|it| machine.has(call.function(), it));
            if !is_inline && !call.is_must_tail() {
                replace(call.without_unwinding(), routine(cx, name, call.ty().scalar()), count);
            }
        }
    }
}

/// Without F16C the back end converts by calls, which only the link binds to a library.
fn warn_of_halves(cx: &Context, machine: &Machine) {
    let is_half = |value: Value| format(value.ty()) == Some(Format::Half);
    let converts = |inst: &Inst| {
        use Opcode::*;
        let only_moves = match inst.opcode() {
            LLVMCall => inst.intrinsic_name().is_none(),
            other => matches!(
                other,
                LLVMLoad | LLVMStore | LLVMRet | LLVMPHI | LLVMSelect | LLVMBitCast | LLVMInvoke
            ),
        };
        !only_moves && (is_half(**inst) || inst.operands().any(is_half))
    };
    let functions = cx.module.definitions().into_iter().filter(|&it| !machine.has(it, "f16c"));
    if let Some(inst) = functions.flat_map(Function::insts).find(converts) {
        let message = "on a CPU without F16C this _Float16 operation calls the run-time library, and MinGW's libgcc 12 then gives wrong results; \
                       link with compiler-rt, or build with -mf16c";
        inst.report(Severity::Warning, message);
    }
}

fn computes(callee: Function, name: &str, count: usize) -> bool {
    let (symbol, ty) = (callee.name(), callee.return_type());
    let starts = ["llvm.", "llvm.experimental.constrained."].map(|start| format!("{start}{name}."));
    let is_librarys = symbol.strip_suffix('f').unwrap_or(&symbol) == name
        && callee.signature() == ty.function(&vec![ty; count]);
    matches!(format(ty), Some(Format::Float | Format::Double))
        && (is_librarys || starts.iter().any(|start| symbol.starts_with(start)))
}

fn replace<'m>(call: Inst<'m>, routine: Function<'m>, count: usize) {
    let (builder, operands) = (Builder::before(call), &call.arguments()[..count]);
    let compute = |operands: &[Value<'m>]| {
        let result = builder.call(routine, operands);
        result.attributes().copy("strictfp", call.attributes());
        *result
    };
    let add_lane = |vector, lane| {
        let own: Vec<_> = operands.iter().map(|&it| builder.get_lane(it, lane)).collect();
        builder.set_lane(vector, lane, compute(&own))
    };
    match call.ty().fixed_lanes() {
        Some(lanes) => call.replace_with((0..lanes).fold(call.ty().poison(), add_lane)),
        None => call.replace_with(compute(operands)),
    }
}

/// Objects share a routine by a name that holds a hash of its code.
fn routine<'m>(cx: &Context<'_, 'm>, name: &str, ty: Type<'m>) -> Function<'m> {
    let (module, bitcode) = (cx.module, tailor_libm::mingw());
    let hashed = |own: &str| format!("__{own}_{:08x}", stable_hash(bitcode.iter().copied()) >> 32);
    let suffix = if format(ty) == Some(Format::Float) { "f" } else { "" };
    let own = format!("{}{name}{suffix}", tailor_libm::MINGW_PREFIX);
    module.function(&hashed(&own)).unwrap_or_else(|| {
        module.link("tailor's routines for MinGW", bitcode).expect("the routines link");
        let wanted = module.function(&own).expect("the bitcode has each routine");
        for function in module
            .definitions()
            .into_iter()
            .filter(|it| it.name_starts_with(tailor_libm::MINGW_PREFIX))
        {
            if function != wanted {
                function.erase_if_unused();
            }
        }
        wanted.set_name(&hashed(&own));
        super::share_by_name(*wanted);
        wanted.add_fact(names::SETTLED);
        wanted
    })
}
