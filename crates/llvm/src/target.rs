//! LLVM's tables of CPUs and features.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use llvm_sys::target_machine::{LLVMGetDefaultTargetTriple, LLVMGetHostCPUFeatures};

use crate::ffi::{Sink, Str, owned_message};

unsafe extern "C" {
    fn tailor_target_names(triple: Str, cpus: Sink, features: Sink) -> bool;
    fn tailor_enabled_features(triple: Str, cpu: Str, features: Str, enabled: Sink);
    fn tailor_x86_cpu_supports_name(bit: u32) -> Str<'static>;
    fn tailor_aarch64_cpu_supports_bit(name: Str) -> i32;
    fn tailor_riscv_cpu_supports_bit(name: Str) -> i32;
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
}

/// The name that `__builtin_cpu_supports` has for a bit of libgcc's feature words.
pub fn x86_cpu_supports_name(bit: u32) -> Option<String> {
    let name = unsafe { tailor_x86_cpu_supports_name(bit) }.text();
    (!name.is_empty()).then(|| name.into_owned())
}

/// The bit that clang tests for `__builtin_cpu_supports(name)` on AArch64.
pub fn aarch64_cpu_supports_bit(name: &str) -> Option<u32> {
    unsafe { tailor_aarch64_cpu_supports_bit(Str::new(name)) }.try_into().ok()
}

/// The bit that clang tests for `__builtin_cpu_supports(name)` on RISC-V.
pub fn riscv_cpu_supports_bit(name: &str) -> Option<u32> {
    unsafe { tailor_riscv_cpu_supports_bit(Str::new(name)) }.try_into().ok()
}

pub fn host_triple() -> String {
    owned_message(unsafe { LLVMGetDefaultTargetTriple() })
}

/// The features of the CPU that runs this process, as in `+avx2,-xop`.
pub fn host_features() -> String {
    owned_message(unsafe { LLVMGetHostCPUFeatures() })
}
