//! The target that a function is compiled for.

use crate::Function;
use crate::plugin::{Host, RawHost};
use crate::text::Sink;

unsafe extern "C" {
    fn tailor_default_target(host: RawHost, cpu_then_features: Sink);
}

impl Host<'_> {
    /// A function's CPU and feature string. Handwritten IR often names neither, and then has the command line's.
    pub fn target_of(&self, function: Function) -> (String, String) {
        let mut defaults = Vec::new();
        unsafe { tailor_default_target(self.raw, Sink::new(&mut defaults)) };
        let mut text = |name| {
            let default = defaults.remove(0);
            function.attributes().text(name).unwrap_or(default)
        };
        (text("target-cpu"), text("target-features"))
    }
}
