//! `-fclone-native`: a build for this machine becomes one for every level.

use anyhow::{Error, Result};

use super::Invocation;
use super::scan::Argument;

pub fn rewrite(invocation: &mut Invocation) -> Result<()> {
    let is_native = |argument: &Argument| argument.flag().is_some_and(is_native);
    let options = &mut invocation.options;
    if options.reparse.replaces_native && invocation.arguments.iter().any(is_native) {
        invocation.arguments.retain(|argument| !is_native(argument));
        if options.reparse.wanted.is_none() {
            options.accept("-fclone-reparse").map_err(Error::msg)?;
        }
    }
    Ok(())
}

/// Arm's `-mcpu=native+crypto` counts too.
pub fn is_native(flag: &str) -> bool {
    let value = ["-march=", "-mcpu=", "-mtune="].iter().find_map(|start| flag.strip_prefix(start));
    value.is_some_and(|value| value.split('+').next() == Some("native"))
}
