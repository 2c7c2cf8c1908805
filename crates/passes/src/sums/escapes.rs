//! Frees a loop's accumulator from memory, if its address is only taken once the loop has ended.

use std::collections::HashSet;

use tailor_llvm::{Block, Builder, Function, Inst, Loop, Opcode, Slot, Type, Value};

use super::find::is_summed;
use crate::ir::add_variable;
use crate::pass::Context;

/// A number within a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Field<'m> {
    variable: Value<'m>,
    offset: i64,
    ty: Type<'m>,
}

struct Plan<'m> {
    field: Field<'m>,
    entrance: Inst<'m>,
    exits: Vec<Block<'m>>,
    accesses: Vec<Inst<'m>>,
}

/// Gives each such loop a copy of its own, which SROA can promote. Returns whether there were any.
pub fn shadow<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let analysis = cx.host.analyze(function);
    let (mut plans, mut taken) = (Vec::new(), HashSet::new());
    for at in analysis.loops().into_iter().filter(|at| at.is_simplified()) {
        let mut seen = HashSet::new();
        let own = at.insts().filter(|inst| analysis.loop_of(inst.block()) == Some(at));
        for field in own.filter_map(updated).filter(|&field| seen.insert(field)) {
            let plan =
                plan(at, field).filter(|plan| !plan.accesses.iter().any(|it| taken.contains(it)));
            taken.extend(plan.iter().flat_map(|plan| plan.accesses.clone()));
            plans.extend(plan);
        }
    }
    drop(analysis);
    plans.iter().for_each(Plan::apply);
    !plans.is_empty()
}

/// The address operand of a plain load or store, and the type that it moves.
fn access(inst: Inst<'_>) -> Option<(usize, Type<'_>)> {
    let found = match inst.opcode() {
        Opcode::LLVMLoad => (0, inst.ty()),
        Opcode::LLVMStore => (1, inst.operand(0).ty()),
        _ => return None,
    };
    (!inst.is_volatile() && !inst.is_atomic()).then_some(found)
}

/// What a store puts a computed number into, if that is a local variable, a parameter or the function's result.
fn updated(store: Inst<'_>) -> Option<Field<'_>> {
    let (function, (index, ty)) = (store.function(), access(store)?);
    (index == 1 && is_summed(store.operand(0)) && !store.operand(0).is_constant()).then_some(())?;
    let (variable, offset) = function.module().base_and_offset(store.operand(1));
    let is_passed = |(index, parameter)| {
        let attributes = function.attributes_of(Slot::Parameter(index));
        let is_own = attributes.has("noalias")
            && (attributes.has("sret") || attributes.has("dead_on_return"));
        parameter == variable && (is_own || attributes.has("byval"))
    };
    let is_local = variable.as_inst().is_some_and(|it| it.room_type().is_some());
    (is_local || function.parameters().into_iter().enumerate().any(is_passed)).then_some(Field {
        variable,
        offset,
        ty,
    })
}

fn plan<'m>(at: Loop<'_, 'm>, field: Field<'m>) -> Option<Plan<'m>> {
    let module = at.header().function().module();
    let bytes = |ty| i64::try_from(module.bits_of(ty)?.div_ceil(8)).ok();
    let (mut accesses, mut captures, mut births) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut pointers = vec![field.variable];
    while let Some(pointer) = pointers.pop() {
        let offset = module.base_and_offset(pointer).1;
        for user in pointer.users().into_iter().filter_map(Value::as_inst) {
            let is_part = user.opcode() == Opcode::LLVMGetElementPtr
                && module.base_and_offset(*user).0 == field.variable;
            let is_stored = user.opcode() == Opcode::LLVMStore && user.operand(0) == pointer;
            let is_within = at.contains(user.block());
            match (access(user).filter(|_| !is_stored), user.intrinsic_name()) {
                _ if is_part => pointers.push(*user),
                // A sanitizer only tests the address.
                (None, _) if user.metadata("nosanitize").is_some() => {}
                (Some((_, ty)), _) if is_within => {
                    let is_apart = offset + bytes(ty)? <= field.offset
                        || field.offset + bytes(field.ty)? <= offset;
                    (is_apart || (offset, ty) == (field.offset, field.ty)).then_some(())?;
                    accesses.extend((!is_apart).then_some(user));
                }
                _ if is_within => return None,
                (_, Some("llvm.lifetime.start")) => _ = births.insert(user),
                (Some(_), _) | (_, Some("llvm.lifetime.end" | "llvm.memcpy" | "llvm.memset")) => {}
                _ => _ = captures.insert(user),
            }
        }
    }
    let entrance = at.preheader()?.terminator()?;
    (captures.is_empty() || !is_reached(entrance.block(), &captures, &births)).then(|| Plan {
        field,
        entrance,
        exits: at.exits(),
        accesses,
    })
}

/// Whether one of the captures can run before a block ends, and since the variable was born.
fn is_reached<'m>(
    block: Block<'m>,
    captures: &HashSet<Inst<'m>>,
    births: &HashSet<Inst<'m>>,
) -> bool {
    let (mut open, mut seen) = (vec![block], HashSet::from([block]));
    while let Some(block) = open.pop() {
        match block.insts().filter(|it| captures.contains(it) || births.contains(it)).last() {
            Some(last) if captures.contains(&last) => return true,
            Some(_) => {}
            None => open.extend(block.predecessors().into_iter().filter(|&it| seen.insert(it))),
        }
    }
    false
}

impl Plan<'_> {
    fn apply(&self) {
        let Field { variable, offset, ty } = self.field;
        let (function, builder) = (self.entrance.function(), Builder::before(self.entrance));
        let (module, copy) = (function.module(), add_variable(function, ty));
        let offset = module.int(64).constant(offset.cast_unsigned());
        let home = builder.element_address(module.int(8), variable, offset);
        builder.store(*builder.load(ty, home).unaligned(), copy);
        for place in self.exits.iter().filter_map(|exit| exit.first_insertion_point()) {
            let builder = Builder::before(place);
            builder.store(*builder.load(ty, copy), home).unaligned();
        }
        for &inst in &self.accesses {
            access(inst).inspect(|&(index, _)| inst.set_operand(index, copy));
        }
    }
}
