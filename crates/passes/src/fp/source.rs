//! Applies what the front end and the command line say about C and C++ source.

use std::collections::HashSet;

use tailor_llvm::{Builder, Function, Inst, Opcode};
use tailor_model::fp::{Env, FastMath, Op, Predicate, Rounding, library};
use tailor_model::ir::Request;

use super::operation::{Emitter, Operation, replace};
use super::wrappers::{self, Wrappers};
use super::{calls, carrier, lift, precise};
use crate::ir::float::flags_of;
use crate::ir::{Facts, Named, Symbols, names};
use crate::pass::Context;

/// `env` with the exception behaviour that constrained intrinsics call `ignore`, `maytrap` or `strict`.
pub fn with_exceptions(place: Inst, env: Env, behavior: &str) -> Env {
    if behavior == "strict" {
        // That promises the flags, but neither the number nor the order of traps.
        place.function().module().set_flag(names::UNORDERED_TRAPS, true);
    }
    let except = env.except.filter(|_| behavior == "ignore");
    Env { except, strict_snan: behavior == "strict", strict_except: behavior == "strict", ..env }
}

pub fn apply_requests(cx: &Context) {
    let requests = cx.module.functions_under(names::FP_REQUEST);
    let sites: Vec<(Inst, Request)> = requests
        .iter()
        .filter_map(|function| Some((function.call_sites(), function.spelled(names::FP_REQUEST)?)))
        .flat_map(|(sites, request)| sites.into_iter().map(move |site| (site, request.clone())))
        .collect();
    let (regions, library_calls): (Vec<_>, Vec<_>) =
        sites.iter().partition(|(_, request)| request.subject == Request::BEGIN);
    let env = |site: Inst, request: &Request| {
        carrier::set_in_use(cx.module);
        with_exceptions(
            site,
            Env { rounding: request.rounding, dynamic_rounding: None, ..Env::DEFAULT },
            &request.exceptions,
        )
    };
    let mut wrappers = Wrappers::new(FastMath::empty(), wrappers::is_part);
    for (begin, request) in regions {
        apply_region(cx, *begin, &env(*begin, request), &mut wrappers);
    }
    drop(wrappers);
    for (call, request) in library_calls {
        call_library(*call, &request.subject, &env(*call, request));
    }
    for function in requests {
        function.call_sites().into_iter().for_each(Inst::erase);
        function.erase_if_unused();
    }
}

/// The instructions from `begin` to the end of its expression. No region holds a statement, or another region.
fn region(begin: Inst<'_>) -> Vec<Inst<'_>> {
    let ends = |inst: Inst| inst.callee().is_some_and(|callee| callee.is(names::FP_REGION_END));
    let (mut insts, mut seen, mut starts) =
        (Vec::new(), HashSet::new(), Vec::from_iter(begin.next()));
    while let Some(start) = starts.pop() {
        let before = insts.len();
        insts.extend(
            std::iter::successors(Some(start), |inst| inst.next()).take_while(|&inst| !ends(inst)),
        );
        if let Some(end) = insts[before..].last().filter(|last| last.next().is_none()) {
            let next = end
                .invoke_destinations()
                .map_or(end.block().successors(), |(normal, _)| vec![normal]);
            starts.extend(
                next.into_iter()
                    .filter(|&block| seen.insert(block))
                    .filter_map(|block| block.insts().next()),
            );
        }
    }
    insts
}

fn apply_region<'m>(cx: &Context<'_, 'm>, begin: Inst<'m>, env: &Env, wrappers: &mut Wrappers<'m>) {
    let is_intrinsic = |&call: &Inst| wrappers::is_of_wrapper(call) && wrappers::is_part(call);
    for call in region(begin).into_iter().filter(is_intrinsic) {
        match env.except {
            None => wrappers.inline_with_idle_lanes(cx, call),
            Some(_) => wrappers.inline(call),
        }
    }
    for inst in region(begin) {
        if let Some(operation) = lift::constrained(inst).or_else(|| Operation::of_plain(inst)) {
            let quiet = Env { strict_snan: false, strict_except: false, ..*env };
            let env = if matches!(operation.op, Op::Class(_)) { quiet } else { *env };
            replace(inst, Emitter::before(inst).carrier(&Operation { env, ..operation }));
        } else if calls::external_name(inst).is_some_and(|name| library::is_complex_helper(&name)) {
            // The helpers round several times, so no mode makes them exact, and the two kinds of nearest share one bound.
            let nearest =
                |mode| if mode == Rounding::ToNearestAway { Rounding::ToNearest } else { mode };
            calls::set_env(inst, &Env { rounding: env.rounding.map(nearest), ..*env });
        }
    }
}

fn call_library<'m>(call: Inst<'m>, symbol: &str, env: &Env) {
    let (module, stand_in) = (call.function().module(), call.callee().expect("a direct call"));
    let restore = |call: Inst<'m>| {
        let library = module
            .function(symbol)
            .unwrap_or_else(|| module.add_function(symbol, stand_in.signature()));
        call.set_operand(call.operand_count() - 1, library);
        call.attributes().add("nounwind");
    };
    let operands = call.arguments();
    // A program may declare the name with another type, and some ABIs pass `long double` in memory.
    let fits = |op: &Op| {
        let result = if matches!(op, Op::LRint | Op::LLRint) {
            call.ty().int_bits().is_some()
        } else {
            operands.iter().all(|operand| operand.ty() == call.ty())
        };
        result
            && operands.len() == if *op == Op::Fma { 3 } else { 1 }
            && operands[0].ty().is_float()
    };
    let Some(op) =
        library::operation(symbol).filter(|op| fits(op) && call.opcode() == Opcode::LLVMCall)
    else {
        restore(call);
        return calls::set_env(call, env);
    };
    let emitter = Emitter::before(call);
    let operation =
        Operation { flags: flags_of(call), ..Operation::new(op, *env, &operands, call.ty()) };
    let value = emitter.carrier(&operation);
    call.replace_uses_with(value);
    // The front end marks the stand-in `const` unless the function is to set `errno`.
    if operation.op != Op::Sqrt || stand_in.attributes().has("memory") {
        return call.erase();
    }
    let less = Op::Compare { predicate: Predicate::LESS, signaling: false };
    let quiet = Env { strict_except: false, strict_snan: false, ..*env };
    let is_negative = emitter.carrier(&Operation::new(
        less,
        quiet,
        &[operands[0], call.ty().zero()],
        module.int(1),
    ));
    let head = call.block();
    let (failing, rest) =
        (call.split_block(), call.next().expect("a call ends no block").split_block());
    head.terminator().expect("a block ends").erase();
    Builder::at_end(head).located_at(call).branch(is_negative.into(), failing, rest);
    restore(call);
    call.attributes().add("cold");
}

/// Applies the flags that concern a whole function, once its operations are lifted.
pub fn apply_options(cx: &Context, function: Function) {
    if cx.options.fp.signaling_nans {
        for inst in function.insts().collect::<Vec<_>>() {
            if let Some(mut operation) =
                Operation::of(inst).filter(|operation| can_skip_quieting(&operation.op))
            {
                operation.env.strict_snan = true;
                replace(inst, Emitter::before(inst).carrier(&operation));
            }
        }
    }
    if let Some(flags) = function.checked_fact(names::PRECISE) {
        function.remove_fact(names::PRECISE);
        precise::seal_regions(function, flags.unwrap_or(FastMath::FAST));
    }
}

/// Whether LLVM may replace the operation by its operand. Comparisons and conversions to and from integers are safe.
fn can_skip_quieting(op: &Op) -> bool {
    !matches!(
        op,
        Op::Compare { .. }
            | Op::FromSigned
            | Op::FromUnsigned
            | Op::ToSigned
            | Op::ToUnsigned
            | Op::Class(_)
            | Op::Other(_)
    )
}
