//! `-fclone-reparse`: comparing what the front end makes of one file at several levels.

mod boundary;
mod layouts;
mod options;
mod survey;

pub use boundary::{Boundary, Change, Exposure};
pub use layouts::Layouts;
pub use options::{Define, LEVEL_FLAG, Options};
pub use survey::{Macros, Survey, comes_out_otherwise, is_library_header};
