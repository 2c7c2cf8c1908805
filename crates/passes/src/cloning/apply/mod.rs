//! The passes that carry out the plans.

pub mod automatic;
pub mod bind;
pub mod dispatch;
pub mod finish;
pub mod inline;
pub mod journal;
pub mod loops;
pub mod marked;
pub mod prepare;
mod warnings;
