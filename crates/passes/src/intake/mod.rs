//! Takes in what the front end and the command line say, so that later passes read only facts.

mod annotations;
mod default_target;

pub use annotations::ANNOTATIONS;
pub use default_target::DEFAULT_TARGET;
