//! The passes that carry out the plans.

pub mod automatic;
mod bfloat;
pub mod bind;
pub mod dispatch;
pub mod finish;
pub mod inline;
pub mod marked;
pub mod prepare;
mod remainder;
mod widths;
