//! Replaces each correctly rounded operation by calls of the routines that fit its function's target.

use tailor_llvm::{Function, Inst, Value};
use tailor_model::arch::Isa;
use tailor_model::fp::Op;
use tailor_model::fp::elementary::Elementary;
use tailor_model::ir::Routine;

use super::errno;
use crate::fp::operation::{Emitter, Operation, number, replace};
use crate::fp::{calls, carrier, widen};
use crate::ir::float::format;
use crate::ir::{declare_quiet, names, target};
use crate::pass::Context;

/// The width of the widest vector routine that a function may call.
pub fn routine_bits(cx: &Context, function: Function) -> Option<u32> {
    let has = |bits| {
        let enabled = cx.platform().enabled_in(function);
        Routine::features(bits).iter().all(|&feature| enabled.contains(feature))
    };
    match cx.platform().triple.isa {
        Isa::X86_64 if has(512) && !target::shuns_width(function, 512) => Some(512),
        Isa::X86_64 => has(256).then_some(256),
        Isa::AArch64 => cx.machine()?.has(function, "neon").then_some(128),
        _ => None,
    }
}

pub fn lower<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    let is_due = |call: Inst| {
        carrier::is_carrier(call) && carrier::read_masked(call).is_some_and(|it| it.is_correct())
    };
    if function.calls().any(is_due) {
        widen::unmask(function);
    }
    for call in function.calls().collect::<Vec<_>>() {
        if let Some(checked) = errno::checked(call) {
            errno::lower(cx, call, checked);
        } else if let Some(operation @ Operation { op: Op::Correct(elementary), .. }) =
            carrier::read(call)
        {
            let lowering = Lowering { cx, emitter: Emitter::before(call), operation, elementary };
            replace(call, lowering.compute());
        }
    }
}

struct Lowering<'a, 'm> {
    cx: &'a Context<'a, 'm>,
    emitter: Emitter<'m>,
    operation: Operation<'m>,
    elementary: Elementary,
}

impl<'m> Lowering<'_, 'm> {
    fn compute(&self) -> Value<'m> {
        let Self { cx, emitter, operation, elementary } = self;
        let (builder, ty) = (&emitter.builder, operation.ty);
        let format = format(ty).expect("the function gives numbers");
        let bits = routine_bits(cx, emitter.function);
        let is_fused = bits.is_some() && cx.platform().triple.isa == Isa::X86_64;
        let is_strict = !operation.env.may_add_exceptions(&emitter.function_env);
        let routine = |lanes| Routine { function: *elementary, format, lanes, is_fused, is_strict };
        let Some(total) = ty.fixed_lanes() else {
            return self.call(routine(1), &operation.operands);
        };

        // The vector routines raise flags that the function would not.
        let limit = bits.filter(|_| !is_strict);
        let mut widths = elementary.lanes(format);
        widths.retain(|lanes| limit.is_some_and(|limit| lanes * format.bits() <= limit));
        let Some(&lanes) = widths.iter().find(|&&lanes| lanes >= total).or(widths.last()) else {
            return (0..total).fold(ty.poison(), |all, lane| {
                let operands: Vec<_> =
                    operation.operands.iter().map(|&it| builder.get_lane(it, lane)).collect();
                builder.set_lane(all, lane, self.call(routine(1), &operands))
            });
        };
        target::make_legal(emitter.function, (lanes * format.bits()).into());
        let ones = number(ty, 1.0).expect("every type has a one");
        (0..total).step_by(lanes as usize).fold(ty.poison(), |all, first| {
            let taken = || (first..first + lanes).map(|lane| Some(lane.min(total)));
            let operands: Vec<_> = operation
                .operands
                .iter()
                .map(|&it| builder.pick_lanes(it, ones, taken()))
                .collect();
            let part = self.call(routine(lanes), &operands);
            let own = |lane: u32| lane.checked_sub(first).filter(|&own| own < lanes);
            let placed = builder.pick_lanes(part, part, (0..total).map(own));
            let merged = (0..total).map(|lane| Some(own(lane).map_or(lane, |_| total + lane)));
            builder.pick_lanes(all, placed, merged)
        })
    }

    fn call(&self, routine: Routine, operands: &[Value<'m>]) -> Value<'m> {
        let (Emitter { builder, module, function_env, .. }, env) =
            (&self.emitter, &self.operation.env);
        let (name, ty) = (names::LIBM_ROUTINE.symbol(&routine), operands[0].ty());
        let declare = || declare_quiet(*module, &name, ty.function(&vec![ty; operands.len()]));
        // A lane that the program does not use may be poison, and the routine branches on it.
        let operands: Vec<_> = operands.iter().map(|&operand| builder.freeze(operand)).collect();
        let call = builder.call(module.function(&name).unwrap_or_else(declare), &operands);
        if env.may_be_plain(true, function_env) {
            // With no bits set, this is `memory(none)`.
            call.attributes().add("memory");
        } else {
            calls::set_env(call, env);
        }
        *call
    }
}
