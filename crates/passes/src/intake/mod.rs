//! Takes in what the front end and the command line say, so that later passes read only facts.

mod annotations;
mod clone_targets;
mod default_target;

pub use annotations::ANNOTATIONS;
pub use clone_targets::CLONE_TARGETS;
pub use default_target::DEFAULT_TARGET;
