//! A kernel's two C functions: `NAME` runs one work-item, and `NAME_run` runs a range of them.

use tailor_llvm::{
    Block, Builder, Function, Inst, IntPredicate, Metadata, Opcode, Slot, Type, Value,
};

use super::work_item::{Axis, Place};

/// How the names of the types start that only an OpenCL runtime can provide.
const RUNTIME_TYPES: [&str; 5] = ["image1d_", "image2d_", "image3d_", "sampler_t", "queue_t"];

/// What the entries must not copy from the body: it is true of that alone.
const BODY_ATTRIBUTES: [&str; 3] = ["alwaysinline", "memory", "norecurse"];

struct Kernel<'m> {
    /// The function that holds the code.
    body: Function<'m>,
    /// For each parameter, the type of the memory that it lends the body to change.
    lent: Vec<Option<Type<'m>>>,
    group_size: [u64; 3],
}

/// Replaces a kernel by its entries. Hand-written IR has no separate body.
pub fn define<'m>(kernel: Function<'m>, body: Option<Function<'m>>) -> Result<(), String> {
    let (module, name) = (kernel.module(), kernel.name());
    let run_name = format!("{name}_run");
    if module.function(&run_name).is_some() || module.variable(&run_name).is_some() {
        return Err(format!("the kernel '{name}' needs the name '{run_name}' for its C entry"));
    }
    if let Some(ty) = runtime_type(kernel) {
        return Err(format!(
            "the kernel '{name}' takes a '{ty}', which is not supported: tailor is no OpenCL runtime"
        ));
    }
    let body = body.unwrap_or(kernel);
    if !body.return_type().is_void() || body.signature().is_variadic() {
        return Err(format!("the kernel '{name}' must return void and cannot be variadic"));
    }
    let sizes = kernel.metadata("reqd_work_group_size").map(Metadata::operands).unwrap_or_default();
    let size = |axis: usize| sizes.get(axis)?.as_value()?.as_u64().filter(|&size| size > 0);
    let parts = Kernel {
        body,
        lent: lent(kernel, body),
        group_size: [0, 1, 2].map(|axis| size(axis).unwrap_or(1)),
    };

    kernel.set_name("");
    let single = parts.single(&name);
    parts.range(&run_name);
    if kernel.signature() == single.signature() {
        kernel.replace_uses_with(single);
    }
    kernel.erase_if_unused();
    if body != kernel {
        body.erase_if_unused();
    }
    Ok(())
}

fn runtime_type(kernel: Function) -> Option<String> {
    let texts = |kind| {
        kernel.metadata(kind).into_iter().flat_map(Metadata::operands).filter_map(Metadata::as_text)
    };
    let is_runtime =
        |ty: &String| ty.ends_with("_t") && RUNTIME_TYPES.iter().any(|start| ty.starts_with(start));
    let pipe = || texts("kernel_arg_type_qual").find(|qualifier| qualifier == "pipe");
    texts("kernel_arg_base_type").find(is_runtime).or_else(pipe)
}

/// Some ABIs pass a large value as a pointer to the caller's copy. The kernel's own call of its
/// body shows which parameters those are.
fn lent<'m>(kernel: Function<'m>, body: Function<'m>) -> Vec<Option<Type<'m>>> {
    let Some(call) = kernel.calls().find(|call| call.callee() == Some(body)) else {
        return vec![None; body.parameters().len()];
    };
    let by_value = |function: Function<'m>, index| {
        function.attributes_of(Slot::Parameter(index)).get("byval")?.type_value()
    };
    let lent = |(index, argument): (usize, Value<'m>)| {
        let own = kernel.parameters().iter().position(|&parameter| parameter == argument);
        let ty = own.map_or_else(|| argument.as_inst()?.room_type(), |own| by_value(kernel, own));
        ty.filter(|_| by_value(body, index).is_none())
    };
    call.arguments().into_iter().enumerate().map(lent).collect()
}

impl<'m> Kernel<'m> {
    /// A function that takes the body's parameters, in its way, and then some more.
    fn declare(&self, name: &str, result: Type<'m>, more: &[Type<'m>]) -> Function<'m> {
        let types = [&self.body.signature().parts()[1..], more].concat();
        let entry = self.body.module().add_function(name, result.function(&types));
        entry.copy_visibility(*self.body);
        for slot in (0..self.lent.len()).map(Slot::Parameter).chain([Slot::Function]) {
            let attributes = self.body.attributes_of(slot).all().into_iter();
            attributes.for_each(|attribute| entry.attributes_of(slot).insert(attribute));
        }
        BODY_ATTRIBUTES.into_iter().for_each(|name| entry.attributes().remove(name));
        entry
    }

    fn size_type(&self) -> Type<'m> {
        self.body.module().int(self.body.module().address_bits())
    }

    fn single(&self, name: &str) -> Function<'m> {
        let module = self.body.module();
        let entry = self.declare(name, module.void(), &[]);
        let builder = Builder::at_end(entry.add_block());
        let call = self.call(&builder, entry, &entry.parameters());
        builder.ret(None);
        let [zero, one] = [0, 1].map(|value| self.size_type().constant(value));
        let axis = Axis { step: zero, size: one, offset: zero, group_size: one };
        self.complete(call, &Place { dimensions: module.int(32).constant(1), axes: [axis; 3] });
        entry
    }

    /// `int NAME_run(..., unsigned dimensions, const size_t *size, const size_t *offset)`
    fn range(&self, name: &str) {
        let (module, size_type) = (self.body.module(), self.size_type());
        let (int, pointer) = (module.int(32), module.pointer());
        let entry = self.declare(name, int, &[int, pointer, pointer]);
        // RISC-V's callers count on an extended result.
        entry.attributes_of(Slot::Return).add("signext");
        let parameters = entry.parameters();
        let (arguments, &[dimensions, sizes, offsets]) =
            parameters.split_last_chunk().expect("three were added");

        let start = entry.add_block();
        let builder = Builder::at_end(start);
        let mut rooms = Vec::new();
        for (argument, lent) in arguments.iter().zip(&self.lent) {
            rooms.push(lent.map_or(*argument, |ty| *builder.alloca(ty)));
        }
        let compare = |predicate, left, right| builder.compare(predicate, left, right);
        let both = |left, right| builder.binary(Opcode::LLVMAnd, left, right);
        let below = builder.binary(Opcode::LLVMSub, dimensions, int.constant(1));
        let has_sizes = compare(IntPredicate::LLVMIntNE, sizes, pointer.zero());
        let mut is_valid =
            both(compare(IntPredicate::LLVMIntULT, below, int.constant(3)), has_sizes);
        let is_readable = is_valid;
        let read = |array, index: u64, absent| {
            let room = *builder.alloca(size_type);
            builder.store(size_type.constant(absent), room);
            let is_within = both(
                is_readable,
                compare(IntPredicate::LLVMIntUGT, dimensions, int.constant(index)),
            );
            let is_given = both(is_within, compare(IntPredicate::LLVMIntNE, array, pointer.zero()));
            let given = builder.element_address(size_type, array, int.constant(index));
            *builder.load(size_type, builder.select(is_given, given, room))
        };
        let mut axes = [0_u8, 1, 2].map(|index| {
            let (size, offset) = (read(sizes, index.into(), 1), read(offsets, index.into(), 0));
            let group_size = size_type.constant(self.group_size[usize::from(index)]);
            let rest = builder.binary(Opcode::LLVMURem, size, group_size);
            is_valid = both(is_valid, compare(IntPredicate::LLVMIntEQ, rest, size_type.zero()));
            Axis { step: size_type.zero(), size, offset, group_size }
        });
        let (mut block, invalid, mut exit) =
            (entry.add_block(), entry.add_block(), entry.add_block());
        builder.branch(is_valid, block, invalid);
        Builder::at_end(invalid).ret(Some(int.constant(1)));
        Builder::at_end(exit).ret(Some(int.zero()));

        for axis in axes.iter_mut().rev() {
            (axis.step, block, exit) = count_to(axis.size, block, exit);
        }
        let builder = Builder::at_end(block);
        for ((&room, &argument), lent) in rooms.iter().zip(arguments).zip(&self.lent) {
            lent.inspect(|&ty| builder.copy_memory(room, argument, ty));
        }
        let call = self.call(&builder, entry, &rooms);
        builder.jump(exit);
        self.complete(call, &Place { dimensions, axes });
    }

    fn call(
        &self,
        builder: &Builder<'m>,
        entry: Function<'m>,
        arguments: &[Value<'m>],
    ) -> Inst<'m> {
        let call = builder.call(self.body, arguments);
        call.copy_signature_attributes(self.body);
        call.attributes().copy("strictfp", entry.attributes());
        call
    }

    fn complete(&self, call: Inst<'m>, place: &Place<'m>) {
        let entry = call.function();
        entry.describe_at(self.body);
        assert!(call.inline(), "a kernel can be inlined");
        place.resolve(entry);
    }
}

/// Ends `before` with a loop from 0 up to `end`, which leaves to `exit`. Returns its counter, its
/// empty body, and the block that the body must go on to.
fn count_to<'m>(
    end: Value<'m>,
    before: Block<'m>,
    exit: Block<'m>,
) -> (Value<'m>, Block<'m>, Block<'m>) {
    let [head, body, latch] = [(); 3].map(|()| before.function().add_block());
    Builder::at_end(before).jump(head);
    let builder = Builder::at_end(head);
    let counter = builder.phi(end.ty(), &[(end.ty().zero(), before)]);
    builder.branch(builder.compare(IntPredicate::LLVMIntULT, *counter, end), body, exit);
    let builder = Builder::at_end(latch);
    counter.add_incoming(builder.binary(Opcode::LLVMAdd, *counter, end.ty().constant(1)), latch);
    builder.jump(head);
    (*counter, body, latch)
}
