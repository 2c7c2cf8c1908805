//! What crosses between Rust and C++, and what must not.

mod handle;
mod panic;
mod text;

pub(crate) use handle::{UNNAMED, count, handle, raw_array, value_kind};
pub use panic::contain;
pub use text::{Sink, Str};
pub(crate) use text::{checked, owned_message, terminated};
