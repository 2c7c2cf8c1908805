//! How each value that leaves a loop comes back from its clone.

use std::collections::HashMap;

use tailor_llvm::{Builder, Inst, Type, Value};

use super::Boundary;

/// More results than this would not fit the registers.
const MAX_RETURNED: usize = 2;

#[derive(Clone, Copy)]
enum Way {
    Field(usize),
    Row { row: usize, place: u64 },
}

pub struct Outputs<'m> {
    /// What is returned: the number of the exit if there are several, and some outputs.
    pub fields: Vec<Type<'m>>,
    /// The others lie in one array for each type, given here with its length. Side by side they can
    /// be packed into vectors, in the clone and in the loop that it stands in for.
    pub rows: Vec<(Type<'m>, u64)>,
    ways: HashMap<Inst<'m>, Way>,
}

impl<'m> Outputs<'m> {
    pub fn of(boundary: &Boundary<'m>) -> Self {
        let exit = (boundary.exits.len() > 1).then(|| boundary.host().module().int(32));
        let mut all = Self { fields: Vec::from_iter(exit), rows: Vec::new(), ways: HashMap::new() };
        let are_few =
            boundary.outputs().filter(|it| fits_register(it.ty())).count() <= MAX_RETURNED;
        for output in boundary.outputs() {
            let way = all.add(output.ty(), are_few && fits_register(output.ty()));
            all.ways.insert(output, way);
        }
        all
    }

    fn add(&mut self, ty: Type<'m>, is_returned: bool) -> Way {
        if is_returned {
            self.fields.push(ty);
            return Way::Field(self.fields.len() - 1);
        }
        let row = self.rows.iter().position(|&(own, _)| own == ty).unwrap_or_else(|| {
            self.rows.push((ty, 0));
            self.rows.len() - 1
        });
        self.rows[row].1 += 1;
        Way::Row { row, place: self.rows[row].1 - 1 }
    }

    /// In the clone. Gives the result so far.
    pub fn put(
        &self,
        builder: &Builder<'m>,
        (output, value): (Inst<'m>, Value<'m>),
        result: Value<'m>,
        rows: &[Value<'m>],
    ) -> Value<'m> {
        match self.ways[&output] {
            Way::Field(field) => builder.set_field(result, field, value),
            Way::Row { row, place } => {
                builder.store(value, address(builder, output, rows[row], place));
                result
            }
        }
    }

    /// After the call.
    pub fn get(
        &self,
        builder: &Builder<'m>,
        output: Inst<'m>,
        result: Value<'m>,
        rows: &[Value<'m>],
    ) -> Value<'m> {
        match self.ways[&output] {
            Way::Field(field) => builder.get_field(result, field),
            Way::Row { row, place } => {
                *builder.load(output.ty(), address(builder, output, rows[row], place))
            }
        }
    }
}

fn address<'m>(builder: &Builder<'m>, output: Inst<'m>, row: Value<'m>, place: u64) -> Value<'m> {
    builder.element_address(output.ty(), row, output.function().module().int(64).constant(place))
}

/// Whether a result comes back unharmed in a register. The x87's would quiet a signaling NaN, and
/// `-fzero-call-used-regs` clears a byte in any but the first.
fn fits_register(ty: Type) -> bool {
    ty.is_pointer() || ty.int_bits().is_some_and(|bits| (9..=64).contains(&bits))
}
