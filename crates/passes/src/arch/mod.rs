//! Everything that differs by architecture, behind one lookup: [`Platform::of`].

mod detection;
mod machine;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

pub(crate) use detection::{DETECTIONS, FeatureWords};
pub use machine::Machine;
use tailor_llvm::{Function, TargetTables};
use tailor_model::arch::Triple;
use tailor_model::fp::Format;

use crate::ir::target;

/// What tailor and LLVM know of a triple.
pub struct Platform {
    pub name: &'static str,
    pub triple: Triple<'static>,
    tables: OnceCell<Option<TargetTables>>,
    machine: OnceCell<Option<Machine>>,
}

impl Platform {
    /// LLVM's tables are slow to read, so each thread keeps those of the few triples that it meets.
    pub fn of(name: &str) -> &'static Self {
        thread_local! {
            static KNOWN: RefCell<Vec<&'static Platform>> = RefCell::default();
        }
        KNOWN.with_borrow_mut(|known| {
            known.iter().copied().find(|platform| platform.name == name).unwrap_or_else(|| {
                let name = name.to_owned().leak();
                let (tables, machine) = Default::default();
                let platform = Self { name, triple: Triple::parse(name), tables, machine };
                known.push(Box::leak(Box::new(platform)));
                known[known.len() - 1]
            })
        })
    }

    /// LLVM's tables, if this build of it has the target.
    pub fn tables(&self) -> Option<&TargetTables> {
        self.tables.get_or_init(|| TargetTables::of(self.name)).as_ref()
    }

    /// The machine, if tailor clones on it.
    pub fn machine(&'static self) -> Option<&'static Machine> {
        let make = || Some(Machine::new(self.triple.architecture()?, self.tables()?));
        self.machine.get_or_init(make).as_ref()
    }

    /// Every feature that a function's attributes enable, by LLVM's names.
    pub(crate) fn enabled_in(&self, function: Function) -> Rc<BTreeSet<String>> {
        let [cpu, features] =
            [target::cpu, target::features].map(|read| read(function).unwrap_or_default());
        self.tables().map(|tables| tables.enabled(&cpu, &features)).unwrap_or_default()
    }

    /// Whether a function's target has a fused multiply-add of this format.
    pub(crate) fn fuses(&self, function: Function, format: Format) -> bool {
        let enabled = self.enabled_in(function);
        self.triple.isa.fuses(format, |name| enabled.contains(name))
    }
}
