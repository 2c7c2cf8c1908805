//! The floating-point flags and inputs that mean more to tailor than to clang.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::Invocation;
use crate::memory_file::memory_file;
use crate::opt::{read_input, stock_form};

pub fn rewrite(invocation: &mut Invocation) -> Result<()> {
    if invocation.options.fp.signaling_nans {
        invocation.added.push("-D__SUPPORT_SNAN__".into());
    }
    translate_ir_inputs(invocation)
}

/// The indexes of the inputs that clang will read as IR.
fn ir_inputs(arguments: &[OsString]) -> Vec<usize> {
    let (mut inputs, mut language) = (Vec::new(), "none");
    let mut rest = arguments.iter().enumerate();
    while let Some((index, argument)) = rest.next() {
        match argument.to_str().unwrap_or_default() {
            "-x" => {
                language = rest.next().and_then(|(_, value)| value.to_str()).unwrap_or_default()
            }
            "-o" | "-MF" | "-MT" | "-MQ" | "-Xclang" | "-Xlinker" | "-mllvm" | "-include" => {
                _ = rest.next()
            }
            option if option.starts_with("-x") => language = &option[2..],
            option if option.starts_with('-') && option != "-" => {}
            _ if language == "ir" => inputs.push(index),
            _ if language == "none"
                && Path::new(argument).extension().is_some_and(|end| end == "ll") =>
            {
                inputs.push(index)
            }
            _ => {}
        }
    }
    inputs
}

/// Shows clang each IR input in the stock form, under the input's own name.
fn translate_ir_inputs(invocation: &mut Invocation) -> Result<()> {
    let mut overlay = Vec::new();
    for index in ir_inputs(&invocation.arguments) {
        let path = Some(Path::new(&invocation.arguments[index])).filter(|path| *path != "-");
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
            _ => invocation.arguments[index] = memory_file("input", &stock)?.into(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ir_inputs_are_known_by_name_or_by_language() {
        let inputs =
            |line: &str| ir_inputs(&line.split(' ').map(OsString::from).collect::<Vec<_>>());
        assert_eq!(inputs("a.ll b.c -o c.ll -x c d.ll -xir e - -x none f.ll"), [0, 8, 9, 12]);
    }
}
