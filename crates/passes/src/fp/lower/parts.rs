//! Cuts a vector operation into parts.

use tailor_llvm::{Builder, Type, Value};

use super::super::operation::Operation;

/// Computes an operation on fixed vectors `size` lanes at a time, padding the last part with poison.
/// `part` gets one part's operands and result type. Parts of one lane are scalars.
pub fn in_parts<'m>(
    builder: &Builder<'m>,
    operation: &Operation<'m>,
    size: u32,
    part: impl Fn(&[Value<'m>], Type<'m>) -> Value<'m>,
) -> Value<'m> {
    let lanes = operation.ty.fixed_lanes().expect("only fixed vectors have parts");
    let slice = |value: Value<'m>, start: u32, length: u32| match value.ty().lanes() {
        Some(_) if size == 1 => builder.get_lane(value, start),
        Some(have) if have != length => {
            let wanted = (start..start + length).map(|lane| (lane < have).then_some(lane));
            builder.pick_lanes(value, value.ty().poison(), wanted)
        }
        _ => value,
    };
    (0..lanes).step_by(size as usize).fold(operation.ty.poison(), |result, start| {
        let operands: Vec<_> =
            operation.operands.iter().map(|&operand| slice(operand, start, size)).collect();
        if size == 1 {
            return builder.set_lane(result, start, part(&operands, operation.ty.scalar()));
        }
        let computed = slice(part(&operands, operation.ty.scalar().vector(size)), 0, lanes);
        let merged =
            (0..lanes).map(|lane| Some(if lane < start { lane } else { lanes + lane - start }));
        if start == 0 { computed } else { builder.pick_lanes(result, computed, merged) }
    })
}
