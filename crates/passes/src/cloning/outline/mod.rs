//! Makes a function of a copy of a loop, and calls it. The loop itself is not touched.
//!
//! The loop must be simplified, in LCSSA form, and free of `decide::obstacle::to_loop`.

mod boundary;
mod facts;
mod outputs;

pub use boundary::{Boundary, lifetime_of};
use tailor_llvm::{Analysis, Block, Builder, Function, Inst, IntPredicate, Loop, TailKind, Value};

use self::boundary::is_plain;
use self::outputs::Outputs;

impl<'m> Boundary<'m> {
    /// A nameless local function that does what the loop does. Its debug info is still the loop's.
    pub fn function(&self, analysis: &Analysis<'m>, at: Loop<'_, 'm>) -> Function<'m> {
        let (host, module) = (self.host(), self.host().module());
        let function = module.add_function("", self.signature());
        function.make_local();
        facts::inherit_attributes(function, host);

        let (entry, parameters) = (function.add_block(), function.parameters());
        let mut stand_ins = vec![(self.preheader.as_value(), entry.as_value())];
        let builder = Builder::at_end(entry);
        for (&input, &parameter) in self.inputs.iter().zip(&parameters) {
            if is_plain(input.ty()) {
                analysis.describe_parameter(parameter, input, self.entrance());
                stand_ins.push((input, parameter));
            } else {
                stand_ins.push((input, *builder.load(input.ty(), parameter)));
            }
        }
        for &inst in &self.recomputed {
            let copy = builder.copy_of(inst);
            analysis.describe_copy(copy, inst, self.entrance());
            stand_ins.push((*inst, *copy));
        }
        builder.jump(at.header());

        let (ways, rows) = (Outputs::of(self), &parameters[self.inputs.len()..]);
        for (number, &exit) in (0..).zip(&self.exits) {
            let stub = function.add_block();
            stand_ins.push((exit.as_value(), stub.as_value()));
            let builder = Builder::at_end(stub);
            let outputs: Vec<_> = exit.phis().map(|phi| (phi, *builder.copy_of(phi))).collect();
            let mut result = function.return_type().poison();
            if self.exits.len() > 1 {
                result = builder.set_field(result, 0, module.int(32).constant(number));
            }
            for output in outputs {
                result = ways.put(&builder, output, result, rows);
            }
            builder.ret(Some(result));
        }

        let blocks = at.blocks();
        let copies = function.copy_in(&blocks, &stand_ins);
        let pairs = blocks.iter().zip(&copies).flat_map(|(old, new)| old.insts().zip(new.insts()));
        facts::keep_apart(analysis, at, &pairs.collect::<Vec<_>>());
        for marker in
            function.insts().filter(|&inst| lifetime_of(inst).is_some()).collect::<Vec<_>>()
        {
            marker.erase();
        }
        function
    }

    /// Room in the loop's own function for each input that is not passed as it is, and then for each row of outputs.
    pub fn add_slots(&self) -> Vec<Value<'m>> {
        let first = self.host().insts().next().expect("a loop's function has instructions");
        let inputs = self.inputs.iter().map(|input| input.ty()).filter(|&ty| !is_plain(ty));
        let outputs = Outputs::of(self).rows.into_iter().map(|(ty, length)| ty.array(length));
        inputs.chain(outputs).map(|ty| *Builder::before(first).alloca(ty)).collect()
    }

    /// Ends a block with a call of such a function, and goes on where the loop would have.
    pub fn add_call(
        &self,
        start: Block<'m>,
        callee: Value<'m>,
        slots: &[Value<'m>],
        place: Inst<'m>,
    ) {
        let host = self.host();
        let builder = Builder::at_end(start).located_at(place);
        let mut slots = slots.iter().copied();
        let mut pass = |&input: &Value<'m>| {
            let slot = if is_plain(input.ty()) { None } else { slots.next() };
            slot.inspect(|&slot| _ = builder.store(input, slot)).unwrap_or(input)
        };
        let mut arguments: Vec<_> = self.inputs.iter().map(&mut pass).collect();
        let (ways, rows) = (Outputs::of(self), slots.collect::<Vec<_>>());
        arguments.extend(&rows);
        let call = builder.call_value(self.signature(), callee, &arguments);
        // The loop's function keeps its frame, for backtraces.
        call.set_tail_kind(TailKind::LLVMTailCallKindNoTail);
        call.attributes().copy("strictfp", host.attributes());

        let mut block = start;
        for (number, &exit) in (0..).zip(&self.exits) {
            let builder = Builder::at_end(block).located_at(place);
            for output in exit.phis() {
                output.add_incoming(ways.get(&builder, output, *call, &rows), block);
            }
            if self.exits.last() == Some(&exit) {
                builder.jump(exit);
            } else {
                let taken = builder.get_field(*call, 0);
                let is_this =
                    builder.compare(IntPredicate::LLVMIntEQ, taken, taken.ty().constant(number));
                block = host.add_block();
                builder.branch(is_this, exit, block);
            }
        }
        if self.exits.is_empty() {
            builder.unreachable();
        }
    }
}
