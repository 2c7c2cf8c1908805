//! The form of a sum that needs no loop: it counts its terms, and collects them until a block is full.

use tailor_llvm::{Builder, Inst, IntPredicate, Module, Opcode, Type, Value};

use super::calls::{self, LANE_BYTES, Role, fold, group, lanes, nothing, plus};
use crate::ir::{add_detour, add_variable, hints};

/// A block of terms, the lanes, and three words.
pub fn state_type(module: Module<'_>) -> Type<'_> {
    module.int(64).array((2 * LANE_BYTES / 8 + 3).into())
}

/// Where the parts of a state are, for one call.
struct State<'m> {
    ty: Type<'m>,
    terms: Value<'m>,
    lanes: Value<'m>,
    first: Value<'m>,
    /// The sum in the order of the source, which counts until the first block is full.
    sequential: Value<'m>,
    count: Value<'m>,
}

/// Replaces all the calls on one state. If nothing else uses that, its words become variables of their own.
pub fn lower(all: &[Inst], is_private: bool) {
    let (function, ty) = (all[0].function(), calls::sum_type(all[0]));
    let (module, word) = (function.module(), function.module().int(64));
    let own = is_private.then(|| [ty, ty, word].map(|ty| add_variable(function, ty)));
    for &call in all {
        let (builder, terms) = (Builder::before(call), call.operand(0));
        let at =
            |bytes: u32| builder.element_address(module.int(8), terms, word.constant(bytes.into()));
        let [first, sequential, count] =
            own.unwrap_or_else(|| [0, 8, 16].map(|it| at(2 * LANE_BYTES + it)));
        let state = State { ty, terms, lanes: at(LANE_BYTES), first, sequential, count };
        match calls::role(call) {
            Some(Role::Begin) => {
                [first, sequential]
                    .into_iter()
                    .for_each(|to| _ = builder.store(call.operand(1), to));
                builder.store(word.zero(), count);
            }
            Some(Role::Add) => state.add(call),
            _ if call.is_used() => call.replace_uses_with(state.end(call)),
            _ => {}
        }
        call.erase();
    }
}

impl<'m> State<'m> {
    /// The count, and the number of terms in the block.
    fn counts(&self, builder: &Builder<'m>, word: Type<'m>) -> [Value<'m>; 2] {
        let count = *builder.load(word, self.count);
        [count, builder.binary(Opcode::LLVMAnd, count, word.constant((lanes(self.ty) - 1).into()))]
    }

    fn add(&self, call: Inst<'m>) {
        let (ty, term, builder) = (self.ty, call.operand(1), Builder::before(call));
        let (word, size) = (call.function().module().int(64), lanes(ty));
        builder.store(plus(&builder, *builder.load(ty, self.sequential), term), self.sequential);
        let [count, held] = self.counts(&builder, word);
        builder.store(term, builder.element_address(ty, self.terms, held));
        builder.store(builder.binary(Opcode::LLVMAdd, count, word.constant(1)), self.count);
        let last = word.constant((size - 1).into());
        let is_full = builder.compare(IntPredicate::LLVMIntEQ, held, last);

        let builder = Builder::before(add_detour(call, is_full, [1, size]));
        let load = |from| *builder.load(ty.vector(size), from).unaligned();
        let is_first = builder.compare(IntPredicate::LLVMIntEQ, count, last);
        let earlier = builder.select(is_first, nothing(ty.vector(size)), load(self.lanes));
        builder.store(plus(&builder, earlier, load(self.terms)), self.lanes).unaligned();
    }

    fn end(&self, call: Inst<'m>) -> Value<'m> {
        let (ty, builder) = (self.ty, Builder::before(call));
        let (word, size) = (call.function().module().int(64), lanes(ty));
        let [count, held] = self.counts(&builder, word);
        let has_lanes =
            builder.compare(IntPredicate::LLVMIntUGE, count, word.constant(size.into()));
        let back = add_detour(call, has_lanes, [1, 1]);

        let builder = Builder::before(back);
        let all = *builder.load(ty.vector(size), self.lanes).unaligned();
        let (groups, taken) =
            self.add_held(back, fold(&builder, all, group(ty)), word.zero(), held);
        let builder = Builder::before(back);
        let whole = plus(&builder, *builder.load(ty, self.first), fold(&builder, groups, 1));
        let (sum, _) = self.add_held(back, whole, taken, held);
        Builder::before(back).store(sum, self.sequential);
        *Builder::before(call).load(ty, self.sequential)
    }

    /// Adds the terms from an index on to a number or a vector, for as long as enough are held.
    /// Returns the sum and the next index.
    fn add_held(
        &self,
        place: Inst<'m>,
        first: Value<'m>,
        from: Value<'m>,
        held: Value<'m>,
    ) -> (Value<'m>, Value<'m>) {
        let (function, start, ty) = (place.function(), place.block(), first.ty());
        let (head, body) = (place.split_block(), function.add_block());
        let after = place.split_block();
        head.terminator().expect("splitting leaves a branch").erase();
        let builder = Builder::at_end(head).located_at(place);
        let (index, sum) =
            (builder.phi(from.ty(), &[(from, start)]), builder.phi(ty, &[(first, start)]));
        let step = from.ty().constant(ty.fixed_lanes().unwrap_or(1).into());
        let next = builder.binary(Opcode::LLVMAdd, *index, step);
        builder.branch(builder.compare(IntPredicate::LLVMIntULE, next, held), body, after);

        let (builder, module) = (Builder::at_end(body).located_at(place), function.module());
        let terms = builder.load(ty, builder.element_address(self.ty, self.terms, *index));
        sum.add_incoming(plus(&builder, *sum, *terms.unaligned()), body);
        index.add_incoming(next, body);
        hints::set(builder.jump(head), &hints::as_it_is(module));
        (*sum, *index)
    }
}
