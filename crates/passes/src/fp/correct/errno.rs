//! Sets `errno` as the C library does, from a function's result and operands.
//!
//! A *check* is a call that stands for this while LLVM optimizes.

use tailor_llvm::{Builder, Function, Inst, IntPredicate, Module, Opcode, RealPredicate, Value};
use tailor_model::arch::Triple;
use tailor_model::fp::Op;
use tailor_model::fp::elementary::{Bounds, Elementary, Failures, read_symbol};

use crate::fp::operation::{Emitter, Operation, number};
use crate::ir::float::format;
use crate::ir::{Facts, Named, Symbols, add_detour, declare_quiet, names, target};
use crate::pass::Context;

const EDOM: u64 = 33;
const ERANGE: u64 = 34;

/// When a call fails in either way. `None` stands for never.
pub struct Conditions<'m> {
    pub domain: Option<Value<'m>>,
    pub range: Option<Value<'m>>,
}

impl<'m> Conditions<'m> {
    pub fn any(&self, builder: &Builder<'m>) -> Value<'m> {
        let both = self.domain.into_iter().chain(self.range);
        both.reduce(|any, next| builder.binary(Opcode::LLVMOr, any, next)).expect("it can fail")
    }
}

pub fn add_check<'m>(
    emitter: &Emitter<'m>,
    function: Elementary,
    result: Value<'m>,
    operands: &[Value<'m>],
) {
    let Some(format) = format(result.ty()).filter(|_| !function.failures.is_empty()) else {
        return;
    };
    let (module, name) = (emitter.module, names::ERRNO_CHECK.symbol(&function.symbol(format)));
    let check = module.function(&name).unwrap_or_else(|| {
        let signature = module.void().function(&vec![result.ty(); 1 + function.operands]);
        let check = declare_quiet(module, &name, signature);
        check.set_only_errno_write();
        check
    });
    emitter.builder.call(check, &[&[result], operands].concat());
}

/// The function whose result a call checks, if it is a check.
pub fn checked(call: Inst) -> Option<Elementary> {
    Elementary::named(read_symbol(&call.callee()?.spelled(names::ERRNO_CHECK)?)?.0)
}

/// The bits of a number without its sign, and those of infinity.
fn magnitude<'m>(builder: &Builder<'m>, module: Module<'m>, value: Value<'m>) -> [Value<'m>; 2] {
    let width = format(value.ty()).expect("a check takes numbers").bits();
    let (ty, infinity) = (module.int(width), number(value.ty(), f64::INFINITY));
    let bits = |value| builder.cast(Opcode::LLVMBitCast, value, ty);
    let size = builder.binary(Opcode::LLVMAnd, bits(value), ty.constant((1 << (width - 1)) - 1));
    [size, bits(infinity.expect("every type has an infinity"))]
}

/// `values` are the result and then the operands.
pub fn conditions<'m>(
    builder: &Builder<'m>,
    module: Module<'m>,
    function: Elementary,
    values: &[Value<'m>],
) -> Conditions<'m> {
    use RealPredicate::*;
    let (operand, ty) = (values[1], values[1].ty());
    let size = || builder.cast(Opcode::LLVMBitCast, magnitude(builder, module, operand)[0], ty);
    let (tested, beyond, bound) = match function.bounds {
        Bounds::None => return by_result(builder, module, function, values),
        Bounds::From(least) => (operand, LLVMRealOLT, least.into()),
        Bounds::Unit => (size(), LLVMRealOGT, 1.0),
        Bounds::Finite => (size(), LLVMRealOEQ, f64::INFINITY),
    };
    let bound = number(ty, bound).expect("every type holds the bounds");
    let is = |predicate: RealPredicate| builder.compare_floats(predicate as u8, tested, bound);
    let range = function.failures.contains(Failures::POLE).then(|| is(LLVMRealOEQ));
    Conditions { domain: Some(is(beyond)), range }
}

/// A directed mode gives the largest number for an overflow.
fn by_result<'m>(
    builder: &Builder<'m>,
    module: Module<'m>,
    function: Elementary,
    values: &[Value<'m>],
) -> Conditions<'m> {
    use IntPredicate::*;
    let sizes: Vec<_> = values.iter().map(|&it| magnitude(builder, module, it)).collect();
    let ([result, infinity], first) = (sizes[0], sizes[1][0]);
    let (zero, largest) =
        (result.ty().zero(), builder.binary(Opcode::LLVMSub, infinity, infinity.ty().constant(1)));
    let and = |left, right| builder.binary(Opcode::LLVMAnd, left, right);
    let operands_are = |predicate, bound| {
        let each = sizes[1..].iter().map(|size| builder.compare(predicate, size[0], bound));
        each.reduce(and).expect("a function has an operand")
    };
    let may = |failure| function.failures.contains(failure);
    let huge = may(Failures::HUGE).then(|| match function.operands {
        1 => builder.compare(LLVMIntSGE, result, largest),
        // `pow` and `hypot` also hand that number on.
        _ => {
            let is_cut =
                and(builder.compare(LLVMIntEQ, result, largest), operands_are(LLVMIntNE, largest));
            builder.binary(Opcode::LLVMOr, builder.compare(LLVMIntEQ, result, infinity), is_cut)
        }
    });
    let tiny = may(Failures::TINY).then(|| match function.operands {
        1 => builder.compare(LLVMIntEQ, result, zero),
        _ => and(builder.compare(LLVMIntEQ, result, zero), builder.compare(LLVMIntNE, first, zero)),
    });
    let range = huge
        .into_iter()
        .chain(tiny)
        .reduce(|huge, tiny| builder.binary(Opcode::LLVMOr, huge, tiny));
    Conditions {
        domain: may(Failures::DOMAIN).then(|| {
            and(builder.compare(LLVMIntSGT, result, infinity), operands_are(LLVMIntSLE, infinity))
        }),
        range: range.map(|range| and(range, operands_are(LLVMIntSLT, infinity))),
    }
}

/// Sets `errno` to `ERANGE` or else to `EDOM`.
pub fn set<'m>(builder: &Builder<'m>, module: Module<'m>, is_range: Value<'m>) {
    let is_mingw = Triple::parse(&module.triple()).is_mingw;
    let (name, signature) =
        (if is_mingw { "_errno" } else { "__errno_location" }, module.pointer().function(&[]));
    let locate = module.function(name).unwrap_or_else(|| declare_quiet(module, name, signature));
    let [domain, range] = [EDOM, ERANGE].map(|code| module.int(32).constant(code));
    let place = builder.call_value(signature, locate.into(), &[]);
    builder.store(builder.select(is_range, range, domain), *place);
}

/// Erases a check that constants pass. Like LLVM, it also spares a power that has become arithmetic.
pub fn drop_if_idle(call: Inst) -> bool {
    let Some(function) = checked(call) else { return false };
    let (values, module) = (call.arguments(), call.function().module());
    let is_idle = if values.iter().all(|value| value.as_bits().is_some()) {
        let builder = Builder::before(call);
        conditions(&builder, module, function, &values).any(&builder).as_u64() == Some(0)
    } else {
        let source = values[0].as_inst().and_then(Operation::of);
        source.is_some_and(|source| matches!(source.op, Op::Mul | Op::Div))
    };
    if is_idle {
        call.erase();
    }
    is_idle
}

/// Replaces a check by a test for an unusual result, which raises no flag, and a call for the rest.
pub fn lower<'m>(cx: &Context<'_, 'm>, check: Inst<'m>, function: Elementary) {
    let (builder, module) = (Builder::before(check), check.function().module());
    let [size, infinity] = magnitude(&builder, module, check.operand(0));
    let less = |value, by| builder.binary(Opcode::LLVMSub, value, size.ty().constant(by));
    let is_unusual = builder.compare(IntPredicate::LLVMIntUGE, less(size, 1), less(infinity, 2));
    let detour = add_detour(check, is_unusual, [1, 1 << 10]);
    check.set_callee(setter(cx, check, function));
    check.move_before(detour);
}

fn setter<'m>(cx: &Context<'_, 'm>, check: Inst<'m>, function: Elementary) -> Function<'m> {
    let (caller, format) = (check.function(), format(check.operand(0).ty()));
    let symbol = function.symbol(format.expect("a check takes numbers"));
    let (module, name) = (caller.module(), names::ERRNO_SETTER.symbol(&symbol));
    module.function(&name).unwrap_or_else(|| {
        let setter = declare_quiet(module, &name, check.called_signature());
        setter.make_local();
        cx.spell_out_target(setter);
        setter.add_fact(names::SETTLED);
        ["cold", "noinline"].into_iter().for_each(|name| setter.attributes().add(name));
        for name in target::PROTECTIONS.into_iter().chain(["uwtable"]) {
            setter.attributes().copy(name, caller.attributes());
        }
        let end = Builder::at_end(setter.add_block()).ret(None);
        let builder = Builder::before(end);
        let failed = conditions(&builder, module, function, &setter.parameters());
        let detour = add_detour(end, failed.any(&builder), [1, 1]);
        set(&Builder::before(detour), module, failed.range.unwrap_or(module.int(1).zero()));
        setter
    })
}

pub fn retire(module: Module) {
    module.functions_under(names::ERRNO_CHECK).into_iter().for_each(|it| _ = it.erase_if_unused());
}
