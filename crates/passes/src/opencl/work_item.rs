//! The functions with which a work-item finds its place in the range.

use tailor_llvm::{Builder, Function, IntPredicate, Opcode, Value};
use tailor_model::opencl::Query;
use tailor_model::packs::Demangled;

/// What a declaration asks, if it has the name and the type of a work-item function.
pub fn query_of(declaration: Function) -> Option<Query> {
    let query = Query::named(Demangled::of(&declaration.name())?.name)?;
    let module = declaration.module();
    let (uint, size) = (module.int(32), module.int(module.address_bits()));
    let signature = match query {
        Query::Dimensions => uint.function(&[]),
        Query::GlobalLinearId | Query::LocalLinearId => size.function(&[]),
        _ => size.function(&[uint]),
    };
    (declaration.is_declaration() && declaration.signature() == signature).then_some(query)
}

/// One dimension of a range. One that the range lacks has a size of 1.
#[derive(Clone, Copy)]
pub struct Axis<'m> {
    /// Counts from 0 up to the size.
    pub step: Value<'m>,
    pub size: Value<'m>,
    pub offset: Value<'m>,
    pub group_size: Value<'m>,
}

/// The work-item that is running.
pub struct Place<'m> {
    pub dimensions: Value<'m>,
    pub axes: [Axis<'m>; 3],
}

impl<'m> Place<'m> {
    /// Answers every work-item function in a function.
    pub fn resolve(&self, function: Function<'m>) {
        for call in function.calls().collect::<Vec<_>>() {
            if let Some(query) = call.callee().and_then(query_of) {
                call.replace_with(self.answer(&Builder::before(call), query, &call.arguments()));
            }
        }
    }

    fn answer(&self, builder: &Builder<'m>, query: Query, arguments: &[Value<'m>]) -> Value<'m> {
        let linear = |id, size| {
            self.axes.iter().rev().fold(self.axes[0].size.ty().zero(), |outer, axis| {
                let whole = builder.binary(Opcode::LLVMMul, outer, along(builder, size, axis));
                builder.binary(Opcode::LLVMAdd, whole, along(builder, id, axis))
            })
        };
        match query {
            Query::Dimensions => self.dimensions,
            Query::GlobalLinearId => linear(Query::GlobalLinearId, Query::GlobalSize),
            Query::LocalLinearId => linear(Query::LocalId, Query::LocalSize),
            _ => {
                let is_count =
                    matches!(query, Query::GlobalSize | Query::LocalSize | Query::Groups);
                let beyond = self.axes[0].size.ty().constant(is_count.into());
                (0..).zip(&self.axes).fold(beyond, |other, (index, axis)| {
                    let index = arguments[0].ty().constant(index);
                    let is_asked = builder.compare(IntPredicate::LLVMIntEQ, arguments[0], index);
                    builder.select(is_asked, along(builder, query, axis), other)
                })
            }
        }
    }
}

/// A query's answer in one dimension. That of a linear id is the dimension's own share.
fn along<'m>(builder: &Builder<'m>, query: Query, axis: &Axis<'m>) -> Value<'m> {
    match query {
        Query::GlobalId => builder.binary(Opcode::LLVMAdd, axis.offset, axis.step),
        Query::GlobalSize => axis.size,
        Query::GlobalOffset => axis.offset,
        Query::LocalId | Query::LocalLinearId => {
            builder.binary(Opcode::LLVMURem, axis.step, axis.group_size)
        }
        Query::LocalSize => axis.group_size,
        Query::GroupId => builder.binary(Opcode::LLVMUDiv, axis.step, axis.group_size),
        Query::Groups => builder.binary(Opcode::LLVMUDiv, axis.size, axis.group_size),
        Query::GlobalLinearId | Query::Dimensions => axis.step,
    }
}
