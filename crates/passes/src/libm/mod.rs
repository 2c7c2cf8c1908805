//! Gives an object the correctly rounded routines that it calls.
//!
//! Each is a group of which the linker keeps one copy. As with the detection, nothing names the group:
//! callers reach a routine as the start of its section, so a sealed library still links. COFF has no
//! such symbol, and there each part is shared by its name.

mod mingw;

use std::collections::HashSet;

pub use mingw::MEND;
use tailor_llvm::pass::Phase;
use tailor_llvm::{Builder, Function, Global, Inst, Severity, TailKind};
use tailor_model::arch::Isa;
use tailor_model::ir::{Routine, Spelled};
use tailor_model::stable_hash;

use crate::ir::{Facts, Named, Symbols, declare_quiet, names, target};
use crate::pass::{Context, Pass, When};
use crate::queries;

pub const LINK: Pass = Pass {
    name: "tailor-link-libm",
    about: "Add the correctly rounded routines that the module calls",
    when: When::Finishing,
    run,
};

const FOLD_MACHINE: &str =
    "instcombine<no-verify-fixpoint>,simplifycfg,instcombine<no-verify-fixpoint>";

fn run(cx: &Context) {
    name_by_target(cx);
    // One routine may call another.
    while let Some(wanted) = cx.module.functions_under(names::LIBM_ROUTINE).pop() {
        if let Some(caller) = wanted.call_sites().first().map(|call| call.function()) {
            let routine = wanted.spelled(names::LIBM_ROUTINE);
            let Some(linker) = routine.and_then(|routine| Linker::of(cx, routine, caller)) else {
                return caller
                    .report(Severity::Error, &format!("'{}' is no routine", wanted.name()));
            };
            wanted.replace_uses_with(linker.entry(wanted));
        }
        if !wanted.erase_if_unused() {
            return wanted.report(Severity::Error, "a routine can only be called");
        }
    }
}

/// Files share the function behind a pointer only if they are for one CPU. Until now, a reparsed file's
/// levels had to agree on its name.
fn name_by_target(cx: &Context) {
    let shared = cx
        .module
        .functions_under(names::LIBM_ADDRESS)
        .into_iter()
        .filter(|it| it.is_one_definition());
    for function in shared.filter(|_| cx.host.phase() != Phase::ThinLink) {
        let hash = stable_hash(format!("{:?}", cx.host.default_target()).into_bytes()) >> 32;
        function.set_name(&format!("{}.{hash:08x}", function.name()));
    }
}

/// For COFF, where GNU's linker takes no group of several symbols.
fn share_by_name(part: Global) {
    part.make_shared_hidden();
    part.set_comdat(Some(&part.name()));
}

struct Linker<'a, 'm> {
    cx: &'a Context<'a, 'm>,
    routine: Routine,
    /// It shows how the file is compiled.
    caller: Function<'m>,
    code: &'static [u8],
    machine: &'static [u8],
}

impl<'a, 'm> Linker<'a, 'm> {
    fn of(cx: &'a Context<'a, 'm>, routine: Routine, caller: Function<'m>) -> Option<Self> {
        let machine = tailor_libm::machine(match cx.platform().triple.isa {
            Isa::X86_64 if routine.is_fused => "x86-64-fused",
            Isa::X86_64 => "x86-64",
            Isa::AArch64 => "aarch64",
            Isa::RiscV64 => "riscv64",
            _ => return None,
        })?;
        let code = tailor_libm::routine(routine.function, routine.format, routine.lanes)?;
        Some(Self { cx, routine, caller, code, machine })
    }

    /// What callers call.
    fn entry(&self, wanted: Function<'m>) -> Function<'m> {
        let (module, section) = (self.cx.module, self.section());
        if self.is_coff() {
            let find = || module.function(&format!("__tailor_{section}"));
            if find().is_none() {
                self.define(&section);
            }
            return find().expect("the routine is defined");
        }
        let start = format!("__start_{section}");
        module.function(&start).unwrap_or_else(|| {
            self.define(&section);
            let entry = declare_quiet(module, &start, wanted.signature());
            entry.hide();
            entry
        })
    }

    fn is_coff(&self) -> bool {
        self.cx.platform().triple.is_mingw
    }

    /// Objects share one copy only if they agree on all of it.
    fn section(&self) -> String {
        let own = self.caller.attributes();
        let protections = target::PROTECTIONS.map(|name| (own.has(name), own.text(name)));
        let (host, is_dispatched) = (self.cx.host, self.is_dispatched());
        let settings = format!(
            "{:?}",
            (host.default_target(), protections, host.speed_level() > 0, is_dispatched)
        );
        let hash = stable_hash([self.code, self.machine, settings.as_bytes()].concat()) >> 32;
        let start = if self.routine.is_fused { Routine::FUSED_SECTIONS } else { "libm_" };
        let name = Routine { is_fused: false, ..self.routine }.spell();
        format!("{start}{name}_{hash:08x}")
    }

    /// Whether it hands over to the fused routine where the CPU can run that.
    fn is_dispatched(&self) -> bool {
        let (_, flags) = self.cx.host.default_target();
        let is_refused = |name| flags.split(',').any(|flag| flag.strip_prefix('-') == Some(name));
        self.cx.platform().triple.isa == Isa::X86_64
            && !self.routine.is_fused
            && !["avx", "avx2", "fma"].into_iter().any(is_refused)
    }

    fn define(&self, section: &str) {
        let Self { cx: Context { module, .. }, routine, .. } = *self;
        let scalar =
            format!("{}{}", tailor_libm::SCALAR_PREFIX, routine.function.symbol(routine.format));
        let own = if routine.lanes == 1 { &scalar } else { tailor_libm::VECTOR_SYMBOL };
        // The program may have symbols of these names.
        let aside: Vec<_> = [&*scalar, tailor_libm::VECTOR_SYMBOL]
            .into_iter()
            .filter_map(|name| Some((module.symbol(name)?, name)))
            .inspect(|(symbol, _)| symbol.set_name(""))
            .collect();
        let parts = self.import(self.code);
        let body = module.function(own).expect("the bitcode has its routine");
        if let Some(fallback) = module.function(&scalar).filter(|it| it.is_declaration()) {
            self.redirect(fallback, Routine { lanes: 1, ..routine });
        }
        for (index, &part) in parts.iter().enumerate().filter(|_| self.is_coff()) {
            let is_body = part == *body;
            part.set_name(&format!(
                "__tailor_{section}{}",
                if is_body { String::new() } else { format!(".{index}") }
            ));
            share_by_name(part);
            if routine.is_fused && !part.is_variable() {
                part.set_section(&format!("{}${}", names::COFF_TARGETS.text, part.name()));
            }
        }
        for &part in parts.iter().filter(|_| !self.is_coff()) {
            part.make_local();
            // `mold -r` fails on a group that has entries to merge.
            part.keep_address();
            part.set_name(&format!("__tailor_{}.{}", routine.spell(), part.name()));
            part.set_comdat(Some(&format!("__tailor_{section}")));
            // LLVM would otherwise merge equal parts of two groups, of which the linker may discard one.
            part.set_section(&match part.is_variable() {
                true => format!(".rodata.{section}"),
                false => format!("{section}.parts"),
            });
        }
        let functions: Vec<_> = parts.iter().filter_map(|part| part.as_function()).collect();
        functions.iter().for_each(|&function| self.fit(function));
        self.inline_machine(&functions);
        if self.is_dispatched() {
            self.dispatch(body);
        }
        if !self.is_coff() {
            body.set_name(&format!("__tailor_{section}"));
            body.make_shared_hidden();
            body.set_section(section);
            module.retain(*body);
        }
        aside.iter().for_each(|(symbol, name)| symbol.set_name(name));
    }

    /// Links bitcode in, and returns what that defines.
    fn import(&self, bitcode: &[u8]) -> Vec<Global<'m>> {
        let module = self.cx.module;
        let defined = || {
            let functions = module.definitions().into_iter().map(|function| *function);
            functions.chain(module.variables().into_iter().filter(|it| !it.is_declaration()))
        };
        let known: HashSet<_> = defined().collect();
        module.link("tailor's math routines", bitcode).expect("the routines link");
        defined().filter(|symbol| !known.contains(symbol)).collect()
    }

    fn declare(&self, routine: Routine, model: Function<'m>) -> Function<'m> {
        let (module, name) = (self.cx.module, names::LIBM_ROUTINE.symbol(&routine));
        module.function(&name).unwrap_or_else(|| declare_quiet(module, &name, model.signature()))
    }

    fn redirect(&self, declaration: Function<'m>, routine: Routine) {
        declaration.replace_uses_with(self.declare(routine, declaration));
        declaration.erase_if_unused();
    }

    /// Has a function compiled for the routine's target, and left alone by all else.
    fn fit(&self, function: Function<'m>) {
        let attributes = function.attributes();
        target::ATTRIBUTES.into_iter().for_each(|name| attributes.remove(name));
        self.cx.spell_out_target(function);
        if self.routine.is_fused {
            let bits = self.routine.bits().max(256);
            target::append(function, '+', Routine::features(bits));
            target::set_tuning(function, "generic");
            target::set_preferred_width(function, &bits.to_string());
            target::set_legal_width(function, bits.into());
        }
        target::PROTECTIONS
            .into_iter()
            .for_each(|it| attributes.copy(it, self.caller.attributes()));
        for name in ["noprofile", "nosanitize_coverage", "disable_sanitizer_instrumentation"] {
            attributes.add(name);
        }
        function.add_fact(names::SETTLED);
        function.add_fact(names::SUMS_DECIDED);
    }

    fn inline_machine(&self, functions: &[Function<'m>]) {
        let is_machines = |call: &Inst| {
            call.callee().is_some_and(|callee| callee.name_starts_with(tailor_libm::MACHINE_PREFIX))
        };
        if !functions.iter().flat_map(|function| function.calls()).any(|call| is_machines(&call)) {
            return;
        }
        let helpers = self.import(self.machine);
        helpers.iter().filter_map(|it| it.as_function()).for_each(|helper| self.fit(helper));
        for &function in functions {
            let calls: Vec<_> = function.calls().filter(is_machines).collect();
            for call in &calls {
                match call.callee().is_some_and(|callee| callee.name() == tailor_libm::KEEPS_FLAGS)
                {
                    true => call.replace_with(call.ty().constant(self.routine.is_strict.into())),
                    false => assert!(call.inline(), "the machine's functions inline"),
                }
            }
            if !calls.is_empty() {
                self.cx.module.quietly(|| self.cx.run(function, FOLD_MACHINE));
            }
        }
        helpers.into_iter().for_each(|helper| _ = helper.erase_if_unused());
    }

    /// The test is a function of its own, so that the fused path does not pay for the other's frame.
    fn dispatch(&self, entry: Function<'m>) {
        let arch = self.cx.machine().expect("tailor clones on x86-64").arch;
        let plain = entry.move_body();
        plain.set_name(&entry.name());
        plain.join_comdat_of(*entry);
        plain.attributes().add("noinline");
        let hand_over = |builder: &Builder<'m>, to| {
            let call = builder.call(to, &entry.parameters());
            call.set_tail_kind(TailKind::LLVMTailCallKindTail);
            call.attributes().copy("strictfp", entry.attributes());
            builder.ret(Some(*call));
        };
        let [start, yes, no] = [(); 3].map(|()| entry.add_block());
        let builder = Builder::at_end(start);
        let query =
            queries::ask(&builder, self.cx.module, arch, arch.set_of(Routine::features(256)));
        query.attributes().copy("strictfp", entry.attributes());
        builder.branch(*query, yes, no);
        hand_over(
            &Builder::at_end(yes),
            self.declare(Routine { is_fused: true, ..self.routine }, entry),
        );
        hand_over(&Builder::at_end(no), plain);
    }
}
