//! Makes a lowering into one self-contained function with the builtin's plain signature, and
//! brings it into the module once it is known to compile.

use std::collections::HashMap;
use std::path::PathBuf;

use tailor_llvm::{Builder, Function, Inst, Linkage, Module, Prototype, Scratch, Value};
use tailor_model::packs::{Code, Constant, Demangled, Lowering};

use super::clang::{self, Source};
use super::coerce::{Plain, keep_vector_width};
use super::{Entry, arch_of, hints};

/// More calls than this, one within another, are taken for recursion.
const MAX_DEPTH: usize = 12;

pub struct Importer<'m> {
    module: Module<'m>,
    /// The IR of each source.
    compiled: HashMap<PathBuf, Result<Vec<u8>, String>>,
    imported: HashMap<String, Result<Function<'m>, String>>,
}

impl<'m> Importer<'m> {
    pub fn new(module: Module<'m>) -> Self {
        Self { module, compiled: HashMap::new(), imported: HashMap::new() }
    }

    /// The function for one of a builtin's lowerings. It has no target of its own.
    pub fn function(&mut self, entry: Entry, index: usize) -> Result<Function<'m>, String> {
        let name = format!("{}.lowering.{index}", entry.carrier_name());
        if !self.imported.contains_key(&name) {
            let lowering = &entry.builtin.lowerings[index];
            let imported = self.import(entry, lowering, &name);
            let imported = imported.map_err(|cause| format!("{}: {cause}", lowering.place));
            self.imported.insert(name.clone(), imported);
        }
        self.imported[&name].clone()
    }

    /// Erases the functions, once their callers have copies.
    pub fn finish(self) {
        for function in self.imported.into_values().flatten() {
            function.erase_if_unused();
        }
    }

    fn import(
        &mut self,
        entry: Entry,
        lowering: &Lowering,
        name: &str,
    ) -> Result<Function<'m>, String> {
        let scratch = match &lowering.code {
            Code::Intrinsic { .. } => Scratch::parse(self.module, name, b"")?,
            Code::Function { source, .. } => {
                let path = entry.pack.path(source).display().to_string();
                Scratch::parse(self.module, &path, &self.ir_of(entry, source)?)?
            }
        };
        let plain = Plain::of(self.module, &entry.builtin.signature);
        let function = wrap(scratch.module(), entry, lowering, &plain, name)?;
        flatten(function)?;
        isolate(function)?;
        scratch.module().verify()?;
        let bitcode = scratch.module().bitcode();
        // The tests prove the built-in packs.
        if entry.pack.folder.is_some() {
            let features: Vec<_> = lowering.features.iter().collect();
            clang::try_back_end(self.module, &features, &bitcode)
                .map_err(|cause| format!("this does not compile for {lowering}: {cause}"))?;
        }
        self.module.link(name, &bitcode)?;
        let function = self.module.function(name).expect("linking brings the function");
        function.make_local();
        Ok(function)
    }

    fn ir_of(&mut self, entry: Entry, source: &str) -> Result<Vec<u8>, String> {
        let (module, pack) = (self.module, entry.pack);
        if !source.ends_with(".c") {
            return Ok(pack.files[source].clone());
        }
        let compile = |path: &PathBuf| {
            // One file may hold lowerings that need different features.
            let arch = arch_of(module);
            let lowerings = pack.builtins.iter().flat_map(|builtin| builtin.lowerings_on(arch));
            let here = lowerings.filter(|(_, lowering)| {
                matches!(&lowering.code, Code::Function { source: other, .. } if other == source)
            });
            let features: Vec<_> = here.flat_map(|(_, lowering)| &lowering.features).collect();
            let input = match &pack.folder {
                Some(folder) => Source::File(path, folder),
                None => Source::Text(&pack.files[source]),
            };
            clang::compile(module, &features, input).map_err(|output| {
                format!("{source} does not compile:\n{output}{}", hints::for_source(pack, &output))
            })
        };
        self.compiled.entry(pack.path(source)).or_insert_with_key(compile).clone()
    }
}

/// Defines a function that takes plain arguments and hands them to a lowering's code.
fn wrap<'s>(
    scratch: Module<'s>,
    entry: Entry,
    lowering: &Lowering,
    plain: &Plain<'s>,
    name: &str,
) -> Result<Function<'s>, String> {
    let builtin = entry.builtin;
    let function = scratch.add_function(name, plain.signature());
    let (builder, mut arguments) = (Builder::at_end(function.add_block()), function.parameters());
    let result = match &lowering.code {
        Code::Intrinsic { name, constants } => {
            arguments.extend(constants.iter().map(|constant| match *constant {
                Constant::Flag(flag) => scratch.int(1).constant(flag.into()),
                Constant::Number(number) => scratch.int(32).constant(number.cast_unsigned().into()),
            }));
            let types: Vec<_> = arguments.iter().copied().map(Value::ty).collect();
            let signature = plain.result.function(&types);
            let intrinsic = scratch.intrinsic_of_type(name, signature).ok_or_else(|| {
                let cause = hints::for_intrinsic(scratch, name, plain.result, &types);
                format!(
                    "'{name}' cannot have the type '{signature}', which is the signature of '{builtin}': {cause}"
                )
            })?;
            *builder.call(intrinsic, &arguments)
        }
        Code::Function { source, name } => {
            let parameters = Some(builtin.signature.parameters.clone());
            let overload = Some(Demangled { name, parameters });
            let is_meant = |found: &Function| {
                found.name() == *name || Demangled::of(&found.name()) == overload
            };
            let callee = scratch.definitions().into_iter().find(is_meant);
            let callee =
                callee.ok_or(format!("{source} exports no function '{name}' for '{builtin}'"))?;
            if !plain.fits(callee) {
                let actual = callee.signature();
                return Err(format!(
                    "'{name}' in {source} has the type '{actual}', which is not the signature of '{builtin}'"
                ));
            }
            plain.call(&builder, callee, &arguments)
        }
    };
    builder.ret(Some(result));
    Ok(function)
}

/// Inlines every helper, so that all the code takes on its caller's target.
fn flatten(function: Function) -> Result<(), String> {
    for _ in 0..MAX_DEPTH {
        let is_helper = |call: &Inst| call.callee().is_some_and(|callee| !callee.is_declaration());
        let calls: Vec<_> = function.calls().filter(is_helper).collect();
        if calls.is_empty() {
            keep_vector_width(function);
            return Ok(());
        }
        if !calls.into_iter().all(Inst::inline) {
            break;
        }
    }
    Err("this calls a function that cannot be inlined, such as a recursive one".to_owned())
}

/// Removes what the function does not use, and makes sure that the rest will link.
fn isolate(function: Function) -> Result<(), String> {
    let module = function.module();
    let others = || {
        let functions = module.functions().into_iter().filter(|&other| other != function);
        functions.map(|other| *other).chain(module.variables())
    };
    while others().filter(|other| other.erase_if_unused()).count() > 0 {}
    for other in others() {
        let name = other.name();
        match (other.as_function(), other.is_declaration()) {
            (None, false) => {
                other.set_linkage(Linkage::LLVMPrivateLinkage);
                other.set_comdat(None);
            }
            (Some(_), false) => {
                return Err(format!("'{name}' is recursive, or its address is taken"));
            }
            (Some(callee), true)
                if callee.is_intrinsic() || callee.library_prototype() == Prototype::Matches => {}
            (_, true) => {
                return Err(format!("this uses '{name}', which its source does not define"));
            }
        }
    }
    Ok(())
}
