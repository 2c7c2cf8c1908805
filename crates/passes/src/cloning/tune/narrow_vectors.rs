//! Lets a clone widen a loop that the source wrote with the baseline's vectors, as with SSE2's intrinsics.
//!
//! LLVM vectorizes no loop that holds vectors. With each lane as an operation of its own, it finds the
//! interleaved accesses, tests them for overlaps, and forms vectors of the clone's width.

use std::collections::HashMap;

use tailor_llvm::{Builder, Function, Inst, Loop, Opcode, Value};

use crate::arch::Machine;
use crate::cloning::vectorizable;
use crate::ir::float::{flags_of, set_flags};
use crate::pass::Context;

/// What the parts of an access keep of it.
const ALIASING: [&str; 2] = ["alias.scope", "noalias"];

pub fn spread<'m>(cx: &Context<'_, 'm>, machine: &Machine, version: Function<'m>) {
    let arch = machine.arch;
    let is_wider =
        arch.register_bits(|name| machine.has(version, name)) > arch.portable_vector_bits;
    let on = cx.host.vectorizers();
    if !(is_wider && on.loops && on.blocks && version.insts().any(|inst| inst.ty().is_vector())) {
        return;
    }
    cx.run(version, "loop-simplify,lcssa");
    let analysis = cx.host.analyze(version);
    let loops = analysis.loops().into_iter().filter(|&at| vectorizable::has_narrow_vectors(at));
    let bodies: Vec<_> = loops.map(Loop::header).collect();
    drop(analysis);
    for body in bodies {
        let whole: Vec<_> =
            body.insts().filter(|&inst| vectorizable::lanes_of(inst).is_some()).collect();
        let mut parts = HashMap::new();
        for &inst in &whole {
            let lanes = 0..vectorizable::lanes_of(inst).unwrap_or(0);
            let own: Vec<_> = lanes.map(|lane| part(inst, lane, &parts)).collect();
            parts.insert(*inst, own);
        }
        whole.into_iter().rev().for_each(Inst::erase);
    }
}

/// One lane of an instruction, in its place, so that all lanes are loaded before any is stored.
fn part<'m>(inst: Inst<'m>, lane: u32, parts: &HashMap<Value<'m>, Vec<Value<'m>>>) -> Value<'m> {
    let (builder, module) = (Builder::before(inst), inst.function().module());
    let operand = |index| {
        let whole = inst.operand(index);
        parts.get(&whole).map_or_else(|| builder.get_lane(whole, lane), |all| all[lane as usize])
    };
    let address = |ty, index| {
        builder.element_address(ty, inst.operand(index), module.int(64).constant(lane.into()))
    };
    let access = match inst.opcode() {
        Opcode::LLVMLoad => builder.load(inst.ty().scalar(), address(inst.ty().scalar(), 0)),
        Opcode::LLVMStore => builder.store(operand(0), address(inst.operand(0).ty().scalar(), 1)),
        opcode => {
            let result = builder.binary(opcode, operand(0), operand(1));
            result
                .as_inst()
                .filter(|it| it.ty().is_float())
                .inspect(|&it| set_flags(it, flags_of(inst)));
            return result;
        }
    };
    ALIASING.into_iter().for_each(|kind| access.set_metadata(kind, inst.metadata(kind)));
    *access.unaligned()
}
