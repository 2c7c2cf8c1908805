//! Moves between a builtin's plain types and what an ABI makes of them.
//!
//! Clang may pass a vector as an integer, as another vector or through memory, so a function's
//! type in the IR need not be the one in its mangled name.

use tailor_llvm::{Builder, CallingConvention, Function, Inst, Module, Opcode, Slot, Type, Value};
use tailor_model::packs::{self, Kind, Signature};

use crate::ir::{self, target};

/// A signature in the IR types that its source types stand for.
pub struct Plain<'m> {
    module: Module<'m>,
    pub result: Type<'m>,
    pub parameters: Vec<Type<'m>>,
}

impl<'m> Plain<'m> {
    pub fn of(module: Module<'m>, signature: &Signature) -> Self {
        let long = if ir::is_opencl(module) { 64 } else { module.address_bits() };
        let plain = |ty: &packs::Type| match *ty {
            packs::Type::Void => module.void(),
            packs::Type::Pointer { .. } => module.pointer(),
            packs::Type::Number { scalar, lanes } => {
                let make = if scalar.kind == Kind::Float { Module::ieee_type } else { Module::int };
                let lane = make(module, scalar.bits.unwrap_or(long));
                if lanes == 1 { lane } else { lane.vector(lanes) }
            }
        };
        let parameters = signature.parameters.iter().map(plain).collect();
        Self { module, result: plain(&signature.result), parameters }
    }

    pub fn signature(&self) -> Type<'m> {
        self.result.function(&self.parameters)
    }

    /// Whether some ABI could have given a function of this signature the type that it has.
    pub fn fits(&self, function: Function<'m>) -> bool {
        let carries = |actual: Type<'m>, plain: Type<'m>| {
            let sizes = self.module.bits_of(actual).zip(self.module.bits_of(plain));
            let holds = |(actual, plain): (u64, u64)| {
                (plain..=plain.next_power_of_two().max(64)).contains(&actual)
            };
            actual == plain
                || (actual.is_pointer() && (plain.is_pointer() || plain.is_vector()))
                || (plain.is_vector() && sizes.is_some_and(holds))
        };
        let (place, actual) = split(function);
        let returns = match place {
            Some(_) => self.result.is_vector(),
            None if function.return_type().is_pointer() => self.result.is_pointer(),
            None => carries(function.return_type(), self.result),
        };
        returns
            && !function.signature().is_variadic()
            && actual.len() == self.parameters.len()
            && actual.iter().zip(&self.parameters).all(|(value, &plain)| carries(value.ty(), plain))
    }

    /// Replaces each call of a declaration that [`Self::fits`] by what `body` builds from plain
    /// arguments. If its address is taken, it stays as a local function.
    pub fn expand(
        &self,
        declaration: Function<'m>,
        body: impl FnOnce(&Builder<'m>, &[Value<'m>]) -> Value<'m>,
    ) {
        let builder = Builder::at_end(declaration.add_block());
        let (place, actual) = split(declaration);
        let receive = |(&value, &plain): (&Value<'m>, &Type<'m>)| {
            if value.ty().is_pointer() && plain.is_vector() {
                *builder.load(plain, value).unaligned()
            } else {
                self.convert(&builder, value, plain)
            }
        };
        let arguments: Vec<_> = actual.iter().zip(&self.parameters).map(receive).collect();
        let result = body(&builder, &arguments);
        builder.ret(Some(match place {
            Some(place) => *builder.store(result, place).unaligned(),
            None => self.convert(&builder, result, declaration.return_type()),
        }));

        // Debug info that describes a declaration is not valid on a definition.
        declaration.set_metadata("dbg", None);
        declaration.make_local();
        declaration.set_calling_convention(CallingConvention::C);
        keep_vector_width(declaration);
        for call in declaration.call_sites() {
            call.set_calling_convention(CallingConvention::C);
            call.inline();
        }
        declaration.erase_if_unused();
    }

    /// Calls a function that [`Self::fits`] with plain arguments, and returns its plain result.
    pub fn call(
        &self,
        builder: &Builder<'m>,
        function: Function<'m>,
        arguments: &[Value<'m>],
    ) -> Value<'m> {
        let (place, actual) = split(function);
        let place = place.map(|_| *builder.alloca(self.result));
        let pass = |(&value, parameter): (&Value<'m>, &Value<'m>)| {
            if parameter.ty().is_pointer() && value.ty().is_vector() {
                let room = *builder.alloca(value.ty());
                builder.store(value, room);
                room
            } else {
                self.convert(builder, value, parameter.ty())
            }
        };
        let passed: Vec<_> =
            place.into_iter().chain(arguments.iter().zip(&actual).map(pass)).collect();
        let call: Inst = builder.call(function, &passed);
        call.copy_signature_attributes(function);
        match place {
            Some(place) => *builder.load(self.result, place),
            None => self.convert(builder, *call, self.result),
        }
    }

    fn convert(&self, builder: &Builder<'m>, value: Value<'m>, to: Type<'m>) -> Value<'m> {
        if value.ty() == to {
            return value;
        }
        if to.is_pointer() {
            return builder.cast(Opcode::LLVMAddrSpaceCast, value, to);
        }
        // A structure of both has the size and the alignment for either.
        let room = *builder.alloca(self.module.structure(&[value.ty(), to]));
        builder.store(to.zero(), room);
        builder.store(value, room);
        *builder.load(to, room)
    }
}

/// Where a function writes its result, if it does so through a pointer, and its other parameters.
fn split(function: Function) -> (Option<Value>, Vec<Value>) {
    let mut parameters = function.parameters();
    let has_place = function.attributes_of(Slot::Parameter(0)).has("sret");
    (has_place.then(|| parameters.remove(0)), parameters)
}

/// Inlining a function without this attribute would let the caller use vectors of any width.
pub fn keep_vector_width(function: Function) {
    let module = function.module();
    let types = function.insts().map(|inst| inst.ty()).chain(function.signature().parts());
    let widest = types.filter(|ty| ty.is_vector()).filter_map(|ty| module.bits_of(ty)).max();
    target::set_legal_width(function, widest.unwrap_or(0));
}
