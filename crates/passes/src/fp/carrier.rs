//! Carriers: calls that stand for floating-point operations while LLVM optimizes.

use std::fmt::Write;

use tailor_llvm::{Builder, Function, HiddenAccess, Inst, Module, Opcode, Slot, Type};
use tailor_model::fp::{Effects, FastMath, FunctionEnv, Op};

use super::operation::Operation;
use crate::ir::float::flags_of;
use crate::ir::{Facts, Named, Symbols, names};

pub fn in_use(module: Module) -> bool {
    module.has_flag(names::FP_IN_USE)
}

pub fn set_in_use(module: Module) {
    module.set_flag(names::FP_IN_USE, true);
}

/// Removes every trace of carriers from a module that no longer calls any.
pub fn retire(module: Module) {
    for function in module.functions_under(names::FP_CARRIER) {
        function.erase_if_unused();
    }
    module.definitions().into_iter().for_each(super::settle::release_callers);
    module.set_flag(names::FP_IN_USE, false);
    module.set_flag(names::UNORDERED_TRAPS, false);
}

/// Whether this is a carrier or the status anchor.
pub fn is_carrier(inst: Inst) -> bool {
    inst.opcode() == Opcode::LLVMCall
        && inst.callee().is_some_and(|callee| callee.is_under(names::FP_CARRIER))
}

pub fn is_masked(inst: Inst) -> bool {
    is_carrier(inst) && inst.callee().is_some_and(|callee| callee.has_fact(names::MASKED))
}

/// The operation of a carrier without a mask.
pub fn read(inst: Inst<'_>) -> Option<Operation<'_>> {
    (is_carrier(inst) && !is_masked(inst)).then(|| read_masked(inst))?
}

/// The operation of any carrier. A mask is its last operand.
pub fn read_masked(inst: Inst<'_>) -> Option<Operation<'_>> {
    let carrier = inst.callee()?;
    Some(Operation {
        op: carrier.fact(names::CARRIED_OP)?,
        env: carrier.fact(names::CARRIED_ENV)?,
        flags: carrier.fact(names::CARRIED_FLAGS).unwrap_or_else(|| flags_of(inst)),
        operands: inst.arguments(),
        ty: inst.ty(),
        sealed: carrier.has_fact(names::SEALED),
    })
}

/// Every carrier without a mask in a function.
pub fn all(function: Function<'_>) -> Vec<(Inst<'_>, Operation<'_>)> {
    function.insts().filter_map(|inst| Some((inst, read(inst)?))).collect()
}

/// The declaration that carries an operation in a function with this environment.
pub fn declare<'m>(
    module: Module<'m>,
    operation: &Operation<'m>,
    function: &FunctionEnv,
) -> Function<'m> {
    declare_as(module, operation, function, operation.signature(), false)
}

/// The declaration for `lanes` copies of a scalar operation at once.
pub fn declare_wide<'m>(
    module: Module<'m>,
    operation: &Operation<'m>,
    function: &FunctionEnv,
    lanes: u32,
    masked: bool,
) -> Function<'m> {
    let mask = masked.then(|| module.int(1));
    let types: Vec<Type> = operation.types().chain(mask).map(|ty| ty.vector(lanes)).collect();
    declare_as(module, operation, function, types[0].function(&types[1..]), masked)
}

fn declare_as<'m>(
    module: Module<'m>,
    operation: &Operation<'m>,
    function: &FunctionEnv,
    signature: Type<'m>,
    masked: bool,
) -> Function<'m> {
    let Effects { ordered, observed, speculatable, will_return } =
        operation.env.effects(operation.rounds(), function);
    // LLVM would take a function for one instruction, and compute it where it is not needed.
    let speculatable = speculatable && !observed && !operation.is_correct();
    let own_flags = (!operation.ty.scalar().is_float() && operation.flags != FastMath::empty())
        .then_some(operation.flags);

    let mut name = names::FP_CARRIER.symbol(&format!("{}.e{}", operation.op, operation.env.code()));
    let letters = [
        (ordered, 'o'),
        (observed, 'w'),
        (speculatable, 's'),
        (operation.sealed, 'p'),
        (masked, 'm'),
    ];
    name.extend(letters.into_iter().filter_map(|(present, letter)| present.then_some(letter)));
    name.extend(own_flags.map(|flags| flags.bits().to_string()));
    for ty in signature.parts() {
        write!(name, ".{}", ty.to_string().replace(|c: char| !c.is_ascii_alphanumeric(), ""))
            .expect("a string grows");
    }
    if let Some(known) = module.function(&name) {
        return known;
    }

    set_in_use(module);
    let carrier = module.add_function(&name, signature);
    carrier.set_fact(names::CARRIED_OP, &operation.op);
    carrier.set_fact(names::CARRIED_ENV, &operation.env);
    own_flags.inspect(|flags| carrier.set_fact(names::CARRIED_FLAGS, flags));
    let facts = [(operation.sealed, names::SEALED), (masked, names::MASKED)];
    facts.into_iter().filter(|row| row.0).for_each(|(_, fact)| carrier.add_fact(fact));
    let attributes = [(speculatable, "speculatable"), (will_return, "willreturn")];
    attributes.into_iter().filter(|row| row.0).for_each(|(_, name)| carrier.attributes().add(name));
    describe(
        carrier,
        if observed {
            HiddenAccess::ReadWrite
        } else if ordered {
            HiddenAccess::Read
        } else {
            HiddenAccess::None
        },
    );
    if matches!(operation.op, Op::Other(_)) {
        let intrinsic = operation.intrinsic(module);
        for slot in (0..operation.operands.len()).map(Slot::Parameter) {
            carrier.attributes_of(slot).copy("immarg", intrinsic.attributes_of(slot));
        }
    }
    carrier
}

fn describe(declaration: Function, access: HiddenAccess) {
    ["nounwind", "nosync", "nofree", "nocallback"]
        .into_iter()
        .for_each(|name| declaration.attributes().add(name));
    declaration.set_only_hidden_access(access);
}

/// Gives the function one status anchor, at its entry, or none. Returns whether it had or has any.
pub fn set_status_anchor(function: Function, wanted: bool) -> bool {
    let module = function.module();
    let known = module.function(names::STATUS_ANCHOR.text);
    let old: Vec<Inst> =
        function.calls().filter(|call| known.is_some() && call.callee() == known).collect();
    old.iter().for_each(|call| call.erase());
    if let Some(first) =
        function.blocks().next().and_then(|entry| entry.first_insertion_point()).filter(|_| wanted)
    {
        let anchor = known.unwrap_or_else(|| {
            module.add_function(names::STATUS_ANCHOR.text, module.void().function(&[]))
        });
        describe(anchor, HiddenAccess::Write);
        anchor.attributes().add("willreturn");
        Builder::before(first).call(anchor, &[]);
    }
    wanted || !old.is_empty()
}
