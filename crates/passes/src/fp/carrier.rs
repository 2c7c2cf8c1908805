//! Carriers: calls that stand for floating-point operations while LLVM optimizes.
//!
//! Their names start with `llvm.`, so LLVM's cost models price them as one instruction and not as a call.

use std::fmt::Write;

use tailor_llvm::float::HiddenAccess;
use tailor_llvm::{Builder, Function, Inst, Module, Opcode, Slot, Type};
use tailor_model::fp::{Effects, FastMath, FunctionEnv, Op};

use super::operation::{Operation, flags_of};

const PREFIX: &str = "llvm.tailor.fp.";
/// Has no effect but to tell attribute inference that its function raises flags which a caller may test.
const STATUS_ANCHOR: &str = "llvm.tailor.fp.status";
/// Named metadata on a module that may hold carriers. Without it the passes have nothing to do.
const IN_USE: &str = "tailor.fp";
/// Named metadata on a module whose traps need not happen in program order.
pub const UNORDERED_TRAPS: &str = "tailor.fp.unordered_traps";

const OP: &str = "tailor-fp-op";
const ENV: &str = "tailor-fp-env";
/// The fast-math flags of a carrier whose result is an integer, for LLVM allows none on such a call.
const FLAGS: &str = "tailor-fp-flags";
const SEALED: &str = "tailor-fp-sealed";
/// The last argument says which lanes the program computes.
const MASKED: &str = "tailor-fp-masked";

pub fn in_use(module: Module) -> bool {
    module.has_mark(IN_USE)
}

pub fn set_in_use(module: Module) {
    module.set_mark(IN_USE, true);
}

/// Removes every trace of carriers from a module that no longer calls any.
pub fn retire(module: Module) {
    for function in
        module.functions().into_iter().filter(|function| function.name_starts_with(PREFIX))
    {
        function.erase_if_unused();
    }
    module.definitions().into_iter().for_each(super::settle::release_callers);
    module.set_mark(IN_USE, false);
    module.set_mark(UNORDERED_TRAPS, false);
}

/// Whether this is a carrier or the status anchor.
pub fn is_carrier(inst: Inst) -> bool {
    inst.opcode() == Opcode::LLVMCall
        && inst.callee().is_some_and(|callee| callee.name_starts_with(PREFIX))
}

pub fn is_masked(inst: Inst) -> bool {
    is_carrier(inst) && inst.callee().is_some_and(|callee| callee.attributes().has(MASKED))
}

/// The operation of a carrier without a mask.
pub fn read(inst: Inst<'_>) -> Option<Operation<'_>> {
    (is_carrier(inst) && !is_masked(inst)).then(|| read_masked(inst))?
}

/// The operation of any carrier. A mask is its last operand.
pub fn read_masked(inst: Inst<'_>) -> Option<Operation<'_>> {
    let attributes = inst.callee()?.attributes();
    Some(Operation {
        op: Op::from_name(&attributes.text(OP)?)?,
        env: attributes.text(ENV)?.parse().ok()?,
        flags: attributes
            .text(FLAGS)
            .and_then(|bits| bits.parse().ok())
            .map_or(flags_of(inst), FastMath),
        operands: inst.arguments(),
        ty: inst.ty(),
        sealed: attributes.has(SEALED),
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
    let speculatable = speculatable && !observed;
    let own_flags = (!operation.ty.scalar().is_float() && operation.flags != FastMath::NONE)
        .then_some(operation.flags.0);

    let mut name = format!("{PREFIX}{}.e{}", operation.op, operation.env.code());
    let letters = [
        (ordered, 'o'),
        (observed, 'w'),
        (speculatable, 's'),
        (operation.sealed, 'p'),
        (masked, 'm'),
    ];
    name.extend(letters.into_iter().filter_map(|(present, letter)| present.then_some(letter)));
    name.extend(own_flags.map(|bits| bits.to_string()));
    for ty in signature.parts() {
        write!(name, ".{}", ty.to_string().replace(|c: char| !c.is_ascii_alphanumeric(), ""))
            .expect("a string grows");
    }
    if let Some(known) = module.function(&name) {
        return known;
    }

    set_in_use(module);
    let carrier = module.add_function(&name, signature);
    let attributes = carrier.attributes();
    attributes.set(OP, &operation.op.to_string());
    attributes.set(ENV, &operation.env.to_string());
    if let Some(bits) = own_flags {
        attributes.set(FLAGS, &bits.to_string());
    }
    let optional = [
        (speculatable, "speculatable"),
        (will_return, "willreturn"),
        (operation.sealed, SEALED),
        (masked, MASKED),
    ];
    optional.into_iter().filter(|option| option.0).for_each(|(_, name)| attributes.add(name));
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
    let known = module.function(STATUS_ANCHOR);
    let old: Vec<Inst> =
        function.calls().filter(|call| known.is_some() && call.callee() == known).collect();
    old.iter().for_each(|call| call.erase());
    if let Some(first) =
        function.blocks().next().and_then(|entry| entry.first_insertion_point()).filter(|_| wanted)
    {
        let anchor = known
            .unwrap_or_else(|| module.add_function(STATUS_ANCHOR, module.void().function(&[])));
        describe(anchor, HiddenAccess::Write);
        anchor.attributes().add("willreturn");
        Builder::before(first).call(anchor, &[]);
    }
    wanted || !old.is_empty()
}
