//! Reads and writes each kind of name in [`super::names`].

use tailor_llvm::{Attributes, Function, Global, Inst, Metadata, Module, Value};
use tailor_model::ir::{Attachment, Fact, ModuleFlag, Prefix, Spelled};

/// The facts of a function, or of a call.
pub trait Facts<'m>: Copy {
    fn fact_list(self) -> Attributes<'m>;

    fn has_fact<T>(self, fact: Fact<T>) -> bool {
        self.fact_list().has(fact.text)
    }

    /// The value, or what is wrong with it. Only handwritten IR can have a wrong one.
    fn checked_fact<T: Spelled>(self, fact: Fact<T>) -> Option<Result<T, String>> {
        self.fact_list().text(fact.text).map(|text| T::read(&text))
    }

    fn fact<T: Spelled>(self, fact: Fact<T>) -> Option<T> {
        self.checked_fact(fact)?.ok()
    }

    fn add_fact(self, fact: Fact) {
        self.set_fact(fact, &());
    }

    fn set_fact<T: Spelled>(self, fact: Fact<T>, value: &T) {
        self.fact_list().set(fact.text, &value.spell());
    }

    fn remove_fact<T>(self, fact: Fact<T>) {
        self.fact_list().remove(fact.text);
    }

    /// Makes a fact what it is in `from`, present or not.
    fn copy_fact<T>(self, fact: Fact<T>, from: Self) {
        self.fact_list().copy(fact.text, from.fact_list());
    }
}

impl<'m> Facts<'m> for Function<'m> {
    fn fact_list(self) -> Attributes<'m> {
        self.attributes()
    }
}

impl<'m> Facts<'m> for Inst<'m> {
    fn fact_list(self) -> Attributes<'m> {
        self.attributes()
    }
}

/// The metadata of a function or an instruction.
pub trait Attached<'m>: Into<Value<'m>> {
    fn attachment(self, kind: Attachment) -> Option<Metadata<'m>> {
        self.into().metadata(kind.text)
    }

    fn attach(self, kind: Attachment, node: Metadata<'m>) {
        self.into().set_metadata(kind.text, Some(node));
    }

    fn detach(self, kind: Attachment) {
        self.into().set_metadata(kind.text, None);
    }
}

impl<'m> Attached<'m> for Function<'m> {}
impl<'m> Attached<'m> for Inst<'m> {}

/// A symbol that tailor may have made.
pub trait Named<'m>: Into<Value<'m>> + Copy {
    fn is_under<T>(self, prefix: Prefix<T>) -> bool {
        self.into().name_starts_with(prefix.text)
    }

    /// What the symbol spells after the prefix.
    fn spelled<T: Spelled>(self, prefix: Prefix<T>) -> Option<T> {
        self.is_under(prefix).then(|| prefix.read(&self.into().name()))?
    }
}

impl<'m> Named<'m> for Function<'m> {}
impl<'m> Named<'m> for Global<'m> {}

/// What a module holds under tailor's names.
pub trait Symbols<'m> {
    fn has_flag(self, flag: ModuleFlag) -> bool;
    fn set_flag(self, flag: ModuleFlag, is_set: bool);
    fn functions_under<T>(self, prefix: Prefix<T>) -> Vec<Function<'m>>;
}

impl<'m> Symbols<'m> for Module<'m> {
    fn has_flag(self, flag: ModuleFlag) -> bool {
        self.has_named_metadata(flag.text)
    }

    fn set_flag(self, flag: ModuleFlag, is_set: bool) {
        self.set_named_metadata(flag.text, is_set);
    }

    fn functions_under<T>(self, prefix: Prefix<T>) -> Vec<Function<'m>> {
        self.functions().into_iter().filter(|function| function.is_under(prefix)).collect()
    }
}
