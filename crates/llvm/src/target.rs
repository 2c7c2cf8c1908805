//! LLVM's tables of CPUs and features.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::Function;
use crate::text::{Sink, Str};

unsafe extern "C" {
    fn tailor_target_names(triple: Str, cpus: Sink, features: Sink) -> bool;
    fn tailor_enabled_features(triple: Str, cpu: Str, features: Str, enabled: Sink);
    fn tailor_x86_cpu_supports_name(bit: u32) -> Str<'static>;
}

type Features = Rc<BTreeSet<String>>;

/// What LLVM knows of the CPUs of one triple.
pub struct TargetTables {
    triple: String,
    pub cpus: BTreeSet<String>,
    pub features: BTreeSet<String>,
    answers: RefCell<HashMap<(String, String), Features>>,
}

impl TargetTables {
    /// The tables, if this build of LLVM has the triple's target.
    pub fn of(triple: &str) -> Option<Self> {
        let (mut cpus, mut features) = (Vec::new(), Vec::new());
        let found = unsafe {
            tailor_target_names(Str::new(triple), Sink::new(&mut cpus), Sink::new(&mut features))
        };
        found.then(|| Self {
            triple: triple.to_owned(),
            cpus: cpus.into_iter().collect(),
            features: features.into_iter().collect(),
            answers: RefCell::default(),
        })
    }

    /// Every feature that a CPU and a string such as `+avx2,-fma` enable, implied ones included.
    /// Names that LLVM does not know are passed over, where LLVM itself would complain.
    pub fn enabled(&self, cpu: &str, features: &str) -> Features {
        let mut answers = self.answers.borrow_mut();
        let answer = answers.entry((cpu.to_owned(), features.to_owned())).or_insert_with(|| {
            let cpu = if self.cpus.contains(cpu) { cpu } else { "" };
            let is_known = |flag: &&str| {
                flag.strip_prefix(['+', '-']).is_some_and(|name| self.features.contains(name))
            };
            let known = features.split(',').filter(is_known).collect::<Vec<_>>().join(",");
            let mut enabled = Vec::new();
            unsafe {
                tailor_enabled_features(
                    Str::new(&self.triple),
                    Str::new(cpu),
                    Str::new(&known),
                    Sink::new(&mut enabled),
                );
            }
            Rc::new(enabled.into_iter().collect())
        });
        Rc::clone(answer)
    }

    /// Every feature that a function's attributes enable.
    pub fn enabled_in(&self, function: Function) -> Features {
        let text = |name| function.attributes().text(name).unwrap_or_default();
        self.enabled(&text("target-cpu"), &text("target-features"))
    }
}

/// The name that `__builtin_cpu_supports` has for a bit of libgcc's feature words.
pub fn x86_cpu_supports_name(bit: u32) -> Option<String> {
    let name = unsafe { tailor_x86_cpu_supports_name(bit) }.text();
    (!name.is_empty()).then(|| name.into_owned())
}
