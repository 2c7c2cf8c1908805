//! The floating-point flags and inputs that mean more to tailor than to clang.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::Invocation;
use super::scan::{Argument, InputLanguage};
use crate::memory_file::memory_file;
use crate::opt::{read_input, stock_form};

pub fn rewrite(invocation: &mut Invocation) -> Result<()> {
    define_macros(invocation);
    translate_ir_inputs(invocation)
}

pub fn define_macros(invocation: &mut Invocation) {
    if invocation.options.fp.signaling_nans {
        invocation.added.push("-D__SUPPORT_SNAN__".into());
    }
}

/// Shows clang each IR input in the stock form, under the input's own name.
fn translate_ir_inputs(invocation: &mut Invocation) -> Result<()> {
    let mut overlay = Vec::new();
    for argument in &mut invocation.arguments {
        let Argument::Input { path: input, language: InputLanguage::Ir } = argument else {
            continue;
        };
        let path = Some(Path::new(input)).filter(|path| *path != "-");
        // Clang reports a file that cannot be read.
        let Ok(source) = read_input(path) else { continue };
        let name = path.map_or("<stdin>".into(), Path::to_string_lossy);
        let stock =
            stock_form(&name, &source).with_context(|| format!("{name} is not valid IR"))?;
        match path.filter(|path| path.is_file()) {
            Some(_) if matches!(stock, Cow::Borrowed(_)) => {}
            Some(path) if path.to_str().is_some() => overlay.push(json!({
                "type": "file",
                "name": std::path::absolute(path)?.to_string_lossy(),
                "external-contents": memory_file("input", &stock)?,
            })),
            _ => *input = memory_file("input", &stock)?.into(),
        }
    }
    if !overlay.is_empty() {
        let overlay = json!({ "version": 0, "use-external-names": false, "roots": overlay });
        let path = memory_file("overlay", overlay.to_string().as_bytes())?;
        invocation.added.extend([
            "-Xclang".into(),
            "-ivfsoverlay".into(),
            "-Xclang".into(),
            path.into(),
        ]);
    }
    Ok(())
}
