//! What every pass is given.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::LazyLock;

use tailor_llvm::plugin::Host;
use tailor_llvm::{Function, Module, ProfileSummary};
use tailor_model::options::{self, CloneMode, Options};

use crate::machine::Machine;

/// The flags that the command which started this process handed down.
pub fn options() -> Result<&'static Options, &'static str> {
    static OPTIONS: LazyLock<Result<Options, String>> =
        LazyLock::new(|| Options::decode(&std::env::var(options::VARIABLE).unwrap_or_default()));
    OPTIONS.as_ref().map_err(String::as_str)
}

pub struct Context<'a, 'm> {
    pub host: &'a Host<'m>,
    pub module: Module<'m>,
    pub options: &'static Options,
    /// What stood between the angle brackets, if the pass was named as `name<parameters>`.
    pub parameters: &'a str,
    machine: OnceCell<Option<Rc<Machine>>>,
    profile: OnceCell<Option<ProfileSummary>>,
}

impl<'a, 'm> Context<'a, 'm> {
    pub fn new(host: &'a Host<'m>, options: &'static Options, parameters: &'a str) -> Self {
        Self {
            host,
            module: host.module,
            options,
            parameters,
            machine: OnceCell::new(),
            profile: OnceCell::new(),
        }
    }

    /// The module's architecture, if tailor clones on it.
    pub fn machine(&self) -> Option<&Machine> {
        thread_local! {
            /// A context lasts for one hook, and LLVM's tables are slow to read.
            static KNOWN: RefCell<BTreeMap<String, Option<Rc<Machine>>>> = RefCell::default();
        }
        let find = |known: &mut BTreeMap<String, _>| {
            let entry = known.entry(self.module.triple());
            Option::clone(entry.or_insert_with_key(|triple| Machine::of(triple).map(Rc::new)))
        };
        self.machine.get_or_init(|| KNOWN.with_borrow_mut(find)).as_deref()
    }

    /// The program's profile, if there is one that counted anything.
    pub fn profile(&self) -> Option<ProfileSummary> {
        *self.profile.get_or_init(|| self.module.profile().filter(|profile| profile.total > 0))
    }

    pub fn clone_mode(&self) -> CloneMode {
        self.options.clone_mode(self.host.speed_level(), self.host.size_level())
    }

    /// Runs some of LLVM's function passes, written as for `opt -passes`.
    pub fn run(&self, function: Function<'m>, pipeline: &'static str) {
        self.host.run_function_passes(function, pipeline).expect("a fixed pipeline parses");
    }
}
