//! What a function's declaration says, and the facts that are recorded on it.

use tailor_llvm::ffi::{Sink, Str};
use tailor_model::ir::{Fact, Spelled, split_annotation};

use super::lists::Each;
use super::{File, Place};

/// `clang::FunctionDecl`.
enum RawFunction {}

/// One declaration of a function. It is null only where C++ says that there is none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Function(*mut RawFunction);

#[repr(u8)]
pub enum Quality {
    Inlined,
    /// An instance of a template.
    Instance,
    /// A template, or part of one.
    Templated,
    ExternallyVisible,
    Variadic,
    /// One of several functions of its name and type, which differ in their `target`.
    MultiVersion,
    /// This declaration has the body.
    Definition,
    AlwaysInline,
    Hot,
    Optnone,
    /// Clang could make versions of it, here and by itself.
    ClonableByClang,
}

/// Clang's own `target` attribute.
#[repr(C)]
pub struct TargetAttribute<'a> {
    pub list: Str<'a>,
    pub place: Place,
    /// It stands in the source, and no pragma made it.
    pub is_written: bool,
}

unsafe extern "C" {
    fn tailor_function_is(function: Function, quality: Quality) -> bool;
    fn tailor_function_pattern(function: Function) -> Function;
    fn tailor_function_previous(function: Function) -> Function;
    fn tailor_function_latest(function: Function) -> Function;
    fn tailor_function_enclosing(function: Function) -> Function;
    fn tailor_function_namesakes(function: Function, visit: Each<Function>);
    fn tailor_function_place(function: Function) -> Place;
    fn tailor_function_name(function: Function, name: Sink);
    fn tailor_function_annotations(function: Function, with_inherited: bool, texts: Sink);
    fn tailor_function_annotate(function: Function, text: Str, is_inherited: bool);
    fn tailor_function_forget_annotation(function: Function, text: Str);
    fn tailor_function_target(function: Function, found: &mut TargetAttribute) -> bool;
    fn tailor_function_set_target(function: Function, target: Option<&TargetAttribute>);
    fn tailor_function_features(file: File, function: Function, flags: Sink);
    fn tailor_function_requirement(function: Function, terms: Sink);
    fn tailor_function_forget_exemptions(function: Function);
    fn tailor_function_exempt(function: Function, check: Str);
}

impl Function {
    pub const NONE: Self = Self(std::ptr::null_mut());

    pub(super) fn present(self) -> Option<Self> {
        (!self.0.is_null()).then_some(self)
    }

    pub fn is(self, quality: Quality) -> bool {
        unsafe { tailor_function_is(self, quality) }
    }

    /// The template that this is an instance of.
    pub fn pattern(self) -> Option<Self> {
        unsafe { tailor_function_pattern(self) }.present()
    }

    /// The declarations of this function before this one, the latest first.
    pub fn earlier(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&at| unsafe { tailor_function_previous(at) }.present())
            .skip(1)
    }

    pub fn latest(self) -> Self {
        unsafe { tailor_function_latest(self) }
    }

    /// Every declaration of this function, the first one first.
    pub fn declarations(self) -> Vec<Self> {
        let mut all: Vec<_> = [self.latest()].into_iter().chain(self.latest().earlier()).collect();
        all.reverse();
        all
    }

    /// For a method of a lambda, the function that the lambda is written in.
    pub fn enclosing(self) -> Option<Self> {
        unsafe { tailor_function_enclosing(self) }.present()
    }

    /// The functions of this name and type that its scope holds so far.
    pub fn namesakes(self) -> Vec<Self> {
        Each::collect(|visit| unsafe { tailor_function_namesakes(self, visit) })
    }

    pub fn place(self) -> Place {
        unsafe { tailor_function_place(self) }
    }

    pub fn name(self) -> String {
        Sink::collect(|name| unsafe { tailor_function_name(self, name) }).concat()
    }

    /// The annotations that state facts.
    fn annotations(self, with_inherited: bool) -> Vec<String> {
        let mut all = Sink::collect(|texts| unsafe {
            tailor_function_annotations(self, with_inherited, texts)
        });
        all.retain(|text| split_annotation(text).is_some());
        all
    }

    /// Those of them that this declaration does not have from another.
    pub fn own_annotations(self) -> Vec<String> {
        self.annotations(false)
    }

    pub fn annotate(self, text: &str, is_inherited: bool) {
        unsafe { tailor_function_annotate(self, Str::new(text), is_inherited) }
    }

    pub fn fact<T: Spelled>(self, fact: Fact<T>) -> Option<T> {
        fact.in_annotations(&self.annotations(true))
    }

    /// States a fact for the passes. A list adds to those stated before.
    pub fn add_fact<T: Spelled>(self, fact: Fact<T>, value: &T) {
        self.annotate(&fact.annotation(value), false);
    }

    /// States a fact, unless it has a value already.
    pub fn record<T: Spelled>(self, fact: Fact<T>, value: &T) {
        if self.fact(fact).is_none() {
            self.add_fact(fact, value);
        }
    }

    /// Records here what `from` has of a fact.
    pub fn inherit<T: Spelled>(self, fact: Fact<T>, from: Self) {
        from.fact(fact).inspect(|value| self.record(fact, value));
    }

    pub fn forget_facts(self) {
        for text in self.annotations(true) {
            unsafe { tailor_function_forget_annotation(self, Str::new(&text)) }
        }
    }

    pub fn target(self) -> Option<TargetAttribute<'static>> {
        let mut found =
            TargetAttribute { list: Str::new(""), place: Place::default(), is_written: false };
        unsafe { tailor_function_target(self, &mut found) }.then_some(found)
    }

    pub fn target_list(self) -> Option<String> {
        self.target().map(|target| target.list.text().into_owned())
    }

    pub fn set_target(self, target: Option<&TargetAttribute>) {
        unsafe { tailor_function_set_target(self, target) }
    }

    /// What a call needs of its caller's target, in clang's notation for builtins.
    pub fn requirement(self) -> String {
        Sink::collect(|terms| unsafe { tailor_function_requirement(self, terms) }).join(",")
    }

    /// Undoes every `exempt`.
    pub fn forget_exemptions(self) {
        unsafe { tailor_function_forget_exemptions(self) }
    }

    /// Turns one check of the sanitizers off.
    pub fn exempt(self, check: &str) {
        unsafe { tailor_function_exempt(self, Str::new(check)) }
    }
}

/// The features that clang has an opinion on, each with its sign, in order.
pub struct Features(Vec<String>);

impl Features {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|flag| flag.strip_prefix('+') == Some(name))
    }

    /// As clang writes them into `target-features`.
    pub fn spell(&self) -> String {
        self.0.join(",")
    }
}

impl File {
    /// The features that a function is compiled for, or else those of the file.
    pub fn features(self, of: Option<Function>) -> Features {
        let function = of.unwrap_or(Function::NONE);
        let mut flags =
            Sink::collect(|flags| unsafe { tailor_function_features(self, function, flags) });
        flags.sort();
        Features(flags)
    }
}
