//! Gives each operation between the front end's markers the environment that they state.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Function, Inst, Opcode};
use tailor_model::fp::library::is_complex_helper;
use tailor_model::fp::{Env, FastMath, Op, Rounding};
use tailor_model::ir::Request;

use super::contraction::is_fused;
use super::operation::{Emitter, Operation, negated, replace};
use super::wrappers::{self, Wrappers};
use super::{calls, carrier, library, lift, source};
use crate::ir::{Named, Symbols, names};
use crate::pass::Context;

pub fn apply(cx: &Context) {
    let markers = cx.module.functions_under(names::FP_REQUEST);
    if markers.is_empty() {
        return;
    }
    let requests = markers.iter().map(|&marker| (marker, marker.spelled(names::FP_REQUEST)));
    let mut regions = Regions {
        cx,
        requests: requests.collect(),
        intrinsics: Wrappers::new(FastMath::empty(), wrappers::is_part),
        overloads: Wrappers::new(FastMath::empty(), library::is_in_header),
    };
    // A wrapper must be rid of its own markers before it is inlined into a region.
    calls::callees_first(cx.module).into_iter().for_each(|function| regions.apply_in(function));
    drop(regions);
    markers.into_iter().for_each(|marker| _ = marker.erase_if_unused());
}

/// The front end hides a marker from constant evaluation in an assumption that says nothing.
pub fn erase_marker(marker: Inst) {
    let is_empty = |next: &Inst| {
        next.intrinsic_name() == Some("llvm.assume") && next.operand(0).as_u64() == Some(1)
    };
    marker.next().filter(is_empty).into_iter().chain([marker]).for_each(Inst::erase);
}

struct Regions<'a, 'c, 'm> {
    cx: &'a Context<'c, 'm>,
    /// What each marker asks for. The one that ends a region asks for nothing.
    requests: HashMap<Function<'m>, Option<Request>>,
    intrinsics: Wrappers<'m>,
    overloads: Wrappers<'m>,
}

impl<'m> Regions<'_, '_, 'm> {
    fn request(&self, inst: Inst<'m>) -> Option<&Option<Request>> {
        self.requests.get(&inst.callee()?)
    }

    fn apply_in(&mut self, function: Function<'m>) {
        let mut markers: Vec<Inst> =
            function.calls().filter(|&call| self.request(call).is_some()).collect();
        markers.retain(|&marker| {
            let Some(request) = self.request(marker).cloned().flatten() else { return true };
            carrier::set_in_use(function.module());
            let unknown =
                Env { rounding: request.rounding, dynamic_rounding: None, ..Env::DEFAULT };
            let env = source::with_exceptions(marker, unknown, &request.exceptions);
            match &*request.subject {
                Request::BEGIN => self.operators(marker, &env, env.rounding.is_none()),
                Request::CONTRACTED => self.operators(marker, &env, true),
                Request::LIBRARY => self.library_call(marker, &env),
                symbol => {
                    library::stand_in(marker, symbol, &env);
                    return false;
                }
            }
            true
        });
        markers.into_iter().for_each(erase_marker);
    }

    /// The instructions from a marker to the next.
    fn region(&self, begin: Inst<'m>) -> Vec<Inst<'m>> {
        let (mut insts, mut seen) = (Vec::new(), HashSet::new());
        let mut starts = Vec::from_iter(begin.next());
        while let Some(start) = starts.pop() {
            let before = insts.len();
            let rest = std::iter::successors(Some(start), |inst| inst.next());
            insts.extend(rest.take_while(|&inst| self.request(inst).is_none()));
            if let Some(end) = insts[before..].last().filter(|last| last.next().is_none()) {
                let normal = end.invoke_destinations().map(|(normal, _)| vec![normal]);
                let next = normal.unwrap_or_else(|| end.block().successors()).into_iter();
                let unseen = next.filter(|&block| seen.insert(block));
                starts.extend(unseen.filter_map(|block| block.insts().next()));
            }
        }
        insts
    }

    fn operators(&mut self, begin: Inst<'m>, env: &Env, contracts: bool) {
        for inst in self.region(begin) {
            if inst.opcode() == Opcode::LLVMAtomicRMW && inst.ty().scalar().is_float() {
                inst.expand_atomic_update();
            } else if wrappers::is_of_wrapper(inst) && wrappers::is_part(inst) {
                match env.except {
                    None => self.intrinsics.inline_with_idle_lanes(self.cx, inst),
                    Some(_) => self.intrinsics.inline(inst),
                }
            }
        }
        for inst in self.region(begin) {
            if !self.give(inst, env, contracts)
                && calls::external_name(inst).is_some_and(|name| is_complex_helper(&name))
            {
                // The helpers round several times, so no mode makes them exact, and the two kinds of nearest share one bound.
                let nearest =
                    |mode| if mode == Rounding::ToNearestAway { Rounding::ToNearest } else { mode };
                calls::set_env(inst, &Env { rounding: env.rounding.map(nearest), ..*env });
            }
        }
    }

    /// The whole function runs in the environment, whether a header or a library holds its code.
    fn library_call(&mut self, begin: Inst<'m>, env: &Env) {
        for call in self.region(begin).into_iter().filter(|&inst| library::is_in_header(inst)) {
            self.overloads.inline(call);
        }
        for inst in self.region(begin) {
            if !self.give(inst, env, env.rounding.is_none()) && library::is_called(inst) {
                library::call(inst, env);
            }
        }
    }

    /// Gives an operation the environment, and says whether the instruction was one.
    fn give(&self, inst: Inst<'m>, env: &Env, contracts: bool) -> bool {
        let Some(mut operation) = lift::constrained(inst).or_else(|| Operation::of(inst)) else {
            return false;
        };
        operation.env = match operation.op {
            Op::Class(_) => Env { strict_snan: false, strict_except: false, ..*env },
            _ => *env,
        };
        if !contracts {
            operation.flags -= FastMath::CONTRACT;
        }
        let emitter = Emitter::before(inst);
        let is_split = operation.op == Op::MulAdd
            && (!contracts || (negates_product(inst) && !is_fused(self.cx, inst)));
        let value = if is_split {
            as_written(&emitter, inst, operation)
        } else {
            emitter.carrier(&operation)
        };
        replace(inst, value);
        true
    }
}

/// Clang contracts `c - a * b` to `fmuladd(-a, b, c)`, and puts that negation just before the call. One that the
/// source has is followed by the loads of the other operands.
fn negates_product(muladd: Inst) -> bool {
    let factor = muladd.operand(0);
    let after = std::iter::successors(factor.as_inst(), |inst| inst.next());
    negated(factor).is_some()
        && after.take_while(|&inst| inst != muladd).all(|inst| inst.opcode() == Opcode::LLVMFNeg)
        && factor.as_inst().is_some_and(|factor| factor.block() == muladd.block())
}

/// The product and the sum that clang contracted.
fn as_written<'m>(emitter: &Emitter<'m>, muladd: Inst<'m>, mut all: Operation<'m>) -> Inst<'m> {
    all.flags -= FastMath::CONTRACT;
    let step = |op, left, right| emitter.carrier(&all.with(op, &[left, right], all.ty));
    let [left, right, addend] = all.operands[..] else {
        unreachable!("fmuladd has three operands")
    };
    match negated(left).filter(|_| negates_product(muladd)) {
        Some(left) => step(Op::Sub, addend, step(Op::Mul, left, right).into()),
        None => step(Op::Add, step(Op::Mul, left, right).into(), addend),
    }
}
