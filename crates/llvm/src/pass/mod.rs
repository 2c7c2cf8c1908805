//! LLVM's pass managers: how they call a plugin, and what it may ask of them.

mod host;
mod plugin;

pub(crate) use host::RawHost;
pub use host::{Hook, Host, Phase, Vectorizers};
pub use plugin::{Plugin, PluginInfo, Sectioning, Unit};
