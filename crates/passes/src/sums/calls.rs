//! The calls that stand for a sum, and the arithmetic that all its forms share.

use tailor_llvm::{Block, Builder, Function, Inst, Loop, Module, Opcode, Slot, Type, Value};

use crate::fp::number;
use crate::ir::float::format;
use crate::ir::{Named, Symbols, declare_quiet, names};

/// The width of a sum's lanes together.
pub const LANE_BYTES: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Takes a state and the first value.
    Begin,
    /// Takes a state and a term.
    Add,
    /// Takes a state, and gives the sum.
    End,
    /// Takes a phi of the loop's header and a term, and gives that phi's next value.
    Step,
}

const ROLES: [(Role, &str); 4] =
    [(Role::Begin, "begin"), (Role::Add, "add"), (Role::End, "end"), (Role::Step, "step")];

pub fn lanes(ty: Type) -> u32 {
    8 * LANE_BYTES / format(ty).expect("a sum is of numbers").bits()
}

/// Adding this changes no number, not even a zero.
pub fn nothing(ty: Type<'_>) -> Value<'_> {
    number(ty, -0.0).expect("a sum is of numbers")
}

pub fn in_use(module: Module) -> bool {
    !module.functions_under(names::SUM).is_empty()
}

pub fn role(inst: Inst) -> Option<Role> {
    let name = inst.callee()?.spelled(names::SUM)?;
    ROLES.iter().find(|(_, start)| name.starts_with(start)).map(|&(role, _)| role)
}

/// The type of the sum that such a call belongs to.
pub fn sum_type(call: Inst<'_>) -> Type<'_> {
    if call.ty().is_void() { call.operand(1).ty() } else { call.ty() }
}

pub fn insert<'m>(place: Inst<'m>, role: Role, ty: Type<'m>, arguments: &[Value<'m>]) -> Inst<'m> {
    Builder::before(place).call(declare(place.function().module(), role, ty), arguments)
}

fn declare<'m>(module: Module<'m>, role: Role, ty: Type<'m>) -> Function<'m> {
    let (_, word) = ROLES.iter().find(|row| row.0 == role).expect("every role is listed");
    let name = names::SUM.symbol(&format!("{word}.{ty}"));
    module.function(&name).unwrap_or_else(|| {
        let signature = match role {
            Role::Begin | Role::Add => module.void().function(&[module.pointer(), ty]),
            Role::End => ty.function(&[module.pointer()]),
            Role::Step => ty.function(&[ty, ty]),
        };
        let declaration = declare_quiet(module, &name, signature);
        declaration.attributes().add("nomerge");
        // With no bits set, these are `memory(none)` and `captures(none)`.
        declaration.attributes().add("memory");
        if role != Role::Step {
            declaration.set_only_argument_access();
            declaration.attributes_of(Slot::Parameter(0)).add("captures");
        }
        declaration
    })
}

/// Whether a phi carries a sum whose order is fixed, and which will have lanes.
pub fn is_carried(phi: Inst) -> bool {
    phi.operands().filter_map(Value::as_inst).any(|next| role(next) == Some(Role::Step))
}

/// With fewer iterations, a loop's sums are sequential on every target.
pub fn least_trips(at: Loop) -> Option<u32> {
    at.header().phis().find(|&phi| is_carried(phi)).map(|phi| lanes(phi.ty()))
}

pub fn plus<'m>(builder: &Builder<'m>, left: Value<'m>, right: Value<'m>) -> Value<'m> {
    builder.binary(Opcode::LLVMFAdd, left, right)
}

/// Replaces a step by an addition.
pub fn make_plain(step: Inst) {
    step.replace_with(plus(&Builder::before(step), step.operand(0), step.operand(1)));
}

pub fn make_all_plain(blocks: &[Block]) {
    let own = blocks.iter().flat_map(|block| block.insts());
    own.filter(|&it| role(it) == Some(Role::Step))
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(make_plain);
}

/// How many terms are taken at once when too few are left for all the lanes.
pub fn group(ty: Type) -> u32 {
    lanes(ty) / 4
}

/// Adds the upper half of the lanes to the lower, until so many are left.
pub fn fold<'m>(builder: &Builder<'m>, all: Value<'m>, left: u32) -> Value<'m> {
    match all.ty().fixed_lanes().expect("a sum has lanes") / 2 {
        half if half < left => all,
        1 => plus(builder, builder.get_lane(all, 0), builder.get_lane(all, 1)),
        half => {
            let part = |first| builder.pick_lanes(all, all, (first..first + half).map(Some));
            fold(builder, plus(builder, part(0), part(half)), left)
        }
    }
}
