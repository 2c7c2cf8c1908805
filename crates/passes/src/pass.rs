//! What a pass is, and what it is given.

use std::cell::OnceCell;
use std::sync::LazyLock;

use tailor_llvm::pass::{Hook, Host, Phase};
use tailor_llvm::{Function, Module, ProfileSummary};
use tailor_model::features::FeatureSet;
use tailor_model::journal::{Note, Place};
use tailor_model::options::{self, CloneMode, Options};

use crate::arch::{Machine, Platform};
use crate::ir::{set_apart, target};

pub struct Pass {
    /// Its name in `opt -passes=`.
    pub name: &'static str,
    pub about: &'static str,
    pub when: When,
    pub run: fn(&Context),
}

/// When LLVM's default pipelines include a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Always,
    /// Only where the output must be finished code: in `tailor-cc`, and not in `opt -O2`.
    Finishing,
}

pub struct FunctionPass {
    pub name: &'static str,
    pub about: &'static str,
    /// Returns whether it changed the function.
    pub run: for<'m> fn(&Context<'_, 'm>, Function<'m>) -> bool,
}

/// With this variable set, LLVM's verifier blames the pass that leaves invalid IR.
static VERIFIES: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("TAILOR_VERIFY_EACH").is_some());

fn verify(cx: &Context, pass: &str, check: impl FnOnce() -> Result<(), String>) {
    if *VERIFIES && let Err(fault) = check() {
        panic!("{}: {pass} left invalid IR: {fault}", cx.module.source_name());
    }
}

impl Pass {
    pub fn apply(&self, cx: &Context) {
        (self.run)(cx);
        verify(cx, self.name, || cx.module.verify());
    }
}

impl FunctionPass {
    /// Returns whether the function changed.
    pub fn apply<'m>(&self, cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
        let changed = (self.run)(cx, function);
        verify(cx, self.name, || function.verify());
        changed
    }
}

/// The flags that the command which started this process handed down.
pub fn options() -> Result<&'static Options, &'static str> {
    static OPTIONS: LazyLock<Result<Options, String>> =
        LazyLock::new(|| Options::decode(&std::env::var(options::VARIABLE).unwrap_or_default()));
    OPTIONS.as_ref().map_err(String::as_str)
}

/// Adds a note to the journal of `tailor report`, if that is running the build.
pub fn note(note: &Note) -> std::io::Result<()> {
    let journal = options().ok().and_then(|options| options.journal.as_ref());
    journal.map_or(Ok(()), |path| Note::append_all(std::slice::from_ref(note), path))
}

/// A place as the journal has it, whichever folder the compile runs in.
pub fn place(file: &str, line: u32) -> Place {
    let whole = std::fs::canonicalize(file).map(|path| path.display().to_string());
    Place { file: whole.unwrap_or_else(|_| file.to_owned()), line }
}

/// The function passes that the pipeline has at a hook.
pub type Stages = fn(Hook) -> &'static [FunctionPass];

pub struct Context<'a, 'm> {
    pub host: &'a Host<'m>,
    pub module: Module<'m>,
    pub options: &'static Options,
    /// What stood between the angle brackets, if the pass was named as `name<parameters>`.
    pub parameters: &'a str,
    stages: Stages,
    platform: OnceCell<&'static Platform>,
    profile: OnceCell<Option<ProfileSummary>>,
}

impl<'a, 'm> Context<'a, 'm> {
    pub fn new(
        host: &'a Host<'m>,
        options: &'static Options,
        parameters: &'a str,
        stages: Stages,
    ) -> Self {
        let (platform, profile) = Default::default();
        Self { host, module: host.module, options, parameters, stages, platform, profile }
    }

    pub fn platform(&self) -> &'static Platform {
        self.platform.get_or_init(|| Platform::of(&self.module.triple()))
    }

    /// The module's architecture, if tailor clones on it.
    pub fn machine(&self) -> Option<&'static Machine> {
        self.platform().machine()
    }

    /// A function's CPU and features. Handwritten IR often names neither, and then has the command line's.
    pub fn target_of(&self, function: Function) -> (String, String) {
        let (cpu, features) = self.host.default_target();
        (target::cpu(function).unwrap_or(cpu), target::features(function).unwrap_or(features))
    }

    /// The features of the command line's target.
    pub fn baseline(&self, machine: &Machine) -> FeatureSet {
        let (cpu, features) = self.host.default_target();
        machine.enabled(cpu, features)
    }

    /// Writes what `target_of` gives onto the function.
    pub fn spell_out_target(&self, function: Function) {
        let (cpu, features) = self.target_of(function);
        if !cpu.is_empty() {
            target::set_cpu(function, &cpu);
        }
        if !features.is_empty() {
            target::set_features(function, &features);
        }
    }

    /// The program's profile, if there is one that counted anything.
    pub fn profile(&self) -> Option<ProfileSummary> {
        *self.profile.get_or_init(|| self.module.profile().filter(|profile| profile.total > 0))
    }

    /// 1 under `-Os`, 2 under `-Oz`, and else 0.
    pub fn size_level(&self) -> u8 {
        self.host.size_level().max(self.options.size_level)
    }

    pub fn clone_mode(&self) -> CloneMode {
        self.options.clone_mode(self.host.speed_level(), self.size_level())
    }

    /// Runs some of LLVM's function passes, written as for `opt -passes`.
    pub fn run(&self, function: Function<'m>, pipeline: &'static str) {
        self.host.run_function_passes(function, pipeline).expect("a fixed pipeline parses");
    }

    /// The same, on an `optnone` function too.
    pub fn run_regardless(&self, function: Function<'m>, pipeline: &'static str) {
        let optnone = function.attributes().get("optnone");
        function.attributes().remove("optnone");
        self.run(function, pipeline);
        optnone.inspect(|&attribute| function.attributes().insert(attribute));
    }

    /// See `ir::set_apart`. At a link, the copies have been chosen.
    pub fn set_apart(&self, changed: Vec<Function<'m>>, suffix: &str) {
        if self.host.phase() != Phase::ThinLink {
            set_apart(changed, suffix);
        }
    }

    /// Runs tailor's passes of a hook, for a pass that inlines or vectorizes by itself.
    pub fn run_stage(&self, hook: Hook, function: Function<'m>) {
        for pass in (self.stages)(hook) {
            pass.apply(self, function);
        }
    }
}
