//! The builtins of OpenCL C that are single operations of LLVM's.

use tailor_llvm::{Builder, Function, Module, Opcode, Value};
use tailor_model::opencl::{self, Operation};
use tailor_model::packs::{Demangled, Kind, Signature, Type};

use crate::packs::Plain;

/// Replaces the calls of a declaration if it is such a builtin, and says whether it did.
pub fn expand(declaration: Function) -> bool {
    let Some((operation, signature)) = recognize(&declaration.name()) else { return false };
    let module = declaration.module();
    let plain = Plain::of(module, &signature);
    if !plain.fits(declaration) {
        return false;
    }
    plain.expand(declaration, |builder, arguments| {
        let widen = |argument| match plain.result.lanes() {
            Some(lanes) if !Value::ty(argument).is_vector() => builder.broadcast(argument, lanes),
            _ => argument,
        };
        build(module, builder, operation, arguments.iter().copied().map(widen).collect())
    });
    true
}

fn recognize(symbol: &str) -> Option<(Operation, Signature)> {
    let Demangled { name, parameters } = Demangled::of(symbol)?;
    let ((count, operations), parameters) = (opencl::operation(name)?, parameters?);
    let result = parameters.first()?.clone();
    let Type::Number { scalar, .. } = result else { return None };
    let operation = match scalar.kind {
        Kind::Signed => operations[0],
        Kind::Unsigned => operations[1],
        Kind::Float => operations[2],
    }?;
    // After a vector, a scalar stands for itself in every lane.
    let agrees = |ty: &Type| *ty == result || *ty == Type::Number { scalar, lanes: 1 };
    (parameters.len() == count && parameters.iter().all(agrees))
        .then_some((operation, Signature { result, parameters }))
}

fn build<'m>(
    module: Module<'m>,
    builder: &Builder<'m>,
    operation: Operation,
    mut arguments: Vec<Value<'m>>,
) -> Value<'m> {
    let ty = arguments[0].ty();
    let name = match operation {
        Operation::Intrinsic(name) => name,
        Operation::LeadingZeros => {
            // Zero is a valid argument.
            arguments.push(module.int(1).zero());
            "llvm.ctlz"
        }
        Operation::HighProduct { is_signed } => {
            let extend = if is_signed { Opcode::LLVMSExt } else { Opcode::LLVMZExt };
            let bits = ty.scalar().int_bits().expect("mul_hi takes integers");
            let shift = module.int(2 * bits).constant(bits.into());
            let shift = ty.lanes().map_or(shift, |lanes| builder.broadcast(shift, lanes));
            let [left, right] =
                [0, 1].map(|index| builder.cast(extend, arguments[index], shift.ty()));
            let product = builder.binary(Opcode::LLVMMul, left, right);
            return builder.cast(
                Opcode::LLVMTrunc,
                builder.binary(Opcode::LLVMLShr, product, shift),
                ty,
            );
        }
    };
    *builder.call(module.intrinsic(name, &[ty]).expect("LLVM has the intrinsic"), &arguments)
}
