//! The target that a function is compiled for.

use crate::Function;
use crate::plugin::{Host, RawHost};
use crate::text::Sink;

unsafe extern "C" {
    fn tailor_counts_in_ir(host: RawHost) -> bool;
    fn tailor_default_target(host: RawHost, cpu_then_features: Sink);
}

impl Host<'_> {
    /// Whether the pipeline will add profile counters to each function, or read their counts back.
    pub fn counts_in_ir(&self) -> bool {
        unsafe { tailor_counts_in_ir(self.raw) }
    }

    /// The command line's CPU and feature string.
    pub fn default_target(&self) -> (String, String) {
        let mut defaults = Vec::new();
        unsafe { tailor_default_target(self.raw, Sink::new(&mut defaults)) };
        let mut defaults = defaults.into_iter();
        (defaults.next().unwrap_or_default(), defaults.next().unwrap_or_default())
    }

    /// A function's CPU and feature string. Handwritten IR often names neither, and then has the command line's.
    pub fn target_of(&self, function: Function) -> (String, String) {
        let ((cpu, features), attributes) = (self.default_target(), function.attributes());
        (
            attributes.text("target-cpu").unwrap_or(cpu),
            attributes.text("target-features").unwrap_or(features),
        )
    }
}
