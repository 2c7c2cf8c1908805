//! Makes a function of a copy of a loop, and calls it. The loop itself is not touched.
//!
//! The loop must be simplified, in LCSSA form, and free of `decide::obstacle::to_loop`.

mod boundary;
mod facts;

use std::collections::HashMap;

pub use boundary::{Boundary, lifetime_of};
use tailor_llvm::{Analysis, Block, Builder, Function, Inst, IntPredicate, Loop, TailKind, Value};

use self::boundary::{is_plain, is_returned};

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

        let slots = self.outputs().filter(|output| !is_returned(output.ty()));
        let slots: HashMap<_, _> = slots.zip(&parameters[self.inputs.len()..]).collect();
        let mut next_field = usize::from(self.exits.len() > 1);
        for (number, &exit) in (0..).zip(&self.exits) {
            let stub = function.add_block();
            stand_ins.push((exit.as_value(), stub.as_value()));
            let builder = Builder::at_end(stub);
            let outputs: Vec<_> = exit.phis().map(|phi| (phi, *builder.copy_of(phi))).collect();
            let mut result = function.return_type().poison();
            if self.exits.len() > 1 {
                result = builder.set_field(result, 0, module.int(32).constant(number));
            }
            for (output, value) in outputs {
                if let Some(&&slot) = slots.get(&output) {
                    builder.store(value, slot);
                } else {
                    result = builder.set_field(result, next_field, value);
                    next_field += 1;
                }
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

    /// Room in the loop's own function for each input, and then each output, that is not passed as it is.
    pub fn add_slots(&self) -> Vec<Value<'m>> {
        let first = self.host().insts().next().expect("a loop's function has instructions");
        let inputs = self.inputs.iter().map(|input| input.ty()).filter(|&ty| !is_plain(ty));
        let outputs = self.outputs().map(|output| output.ty()).filter(|&ty| !is_returned(ty));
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
        arguments.extend(slots.clone());
        let call = builder.call_value(self.signature(), callee, &arguments);
        // The loop's function keeps its frame, for backtraces.
        call.set_tail_kind(TailKind::LLVMTailCallKindNoTail);
        call.attributes().copy("strictfp", host.attributes());

        let (mut block, mut next_field) = (start, usize::from(self.exits.len() > 1));
        for (number, &exit) in (0..).zip(&self.exits) {
            let builder = Builder::at_end(block).located_at(place);
            for output in exit.phis() {
                let value = match if is_returned(output.ty()) { None } else { slots.next() } {
                    Some(slot) => *builder.load(output.ty(), slot),
                    None => {
                        next_field += 1;
                        builder.get_field(*call, next_field - 1)
                    }
                };
                output.add_incoming(value, block);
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
