//! The floating-point flags and inputs that mean more to tailor than to clang.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Invocation;
use super::scan::{Argument, InputLanguage};
use crate::memory_file::memory_file;
use crate::opt::{read_input, stock_form};
use crate::plugins::ROUNDING_HEADER;

pub fn rewrite(invocation: &mut Invocation) -> Result<()> {
    if invocation.options.fp.vector_sums {
        // This has -O0 mark the lifetimes of variables too, so that every level finds the same sums.
        let lifetimes = "-fsanitize-address-use-after-scope";
        // This tells a struct that is passed by value from a pointer, where an ABI passes both alike.
        invocation.add_to_front_end([lifetimes.into(), "-fpass-by-value-is-noalias".into()]);
    }
    if invocation.options.fp.correct_libm {
        protect_routines(invocation)?;
    }
    prepare_sources(invocation)?;
    translate_ir_inputs(invocation)
}

fn protect_routines(invocation: &mut Invocation) -> Result<()> {
    let names_dataflow = |flag: &&str| flag.split(['=', ',']).skip(1).any(|it| it == "dataflow");
    let last = invocation.flags().filter(names_dataflow).last();
    ensure!(
        !last.is_some_and(|flag| flag.starts_with("-fsanitize=")),
        "-fcorrect-libm cannot be combined with -fsanitize=dataflow, which renames the routines"
    );
    // Fast math would have the program flush the subnormals that the routines compute with.
    // The user's own -mdaz-ftz comes later, and so still counts.
    invocation.added.push("-mno-daz-ftz".into());
    Ok(())
}

/// Adds the macros and the header that a source may use.
pub fn prepare_sources(invocation: &mut Invocation) -> Result<()> {
    if invocation.options.fp.signaling_nans {
        invocation.added.push("-D__SUPPORT_SNAN__".into());
    }
    let header = match ROUNDING_HEADER.cached() {
        Ok(header) => header,
        Err(_) => {
            let name = Path::new("/tailor/include/tailor/rounding.h");
            show_as(invocation, &[(name.into(), ROUNDING_HEADER.in_memory()?)])?;
            name.into()
        }
    };
    let folder = header.ancestors().nth(2).expect("the header is in two folders");
    invocation.added.extend(["-idirafter".into(), folder.into()]);
    Ok(())
}

/// Has clang find each second file under the first name.
fn show_as(invocation: &mut Invocation, files: &[(PathBuf, PathBuf)]) -> Result<()> {
    let entry = |(name, contents): &(PathBuf, PathBuf)| json!({ "type": "file", "name": name.to_string_lossy(), "external-contents": contents });
    let roots: Vec<_> = files.iter().map(entry).collect();
    let overlay = json!({ "version": 0, "use-external-names": false, "roots": roots });
    let path = memory_file("overlay", overlay.to_string().as_bytes())?;
    invocation.added.extend([
        "-Xclang".into(),
        "-ivfsoverlay".into(),
        "-Xclang".into(),
        path.into(),
    ]);
    Ok(())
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
            Some(path) if path.to_str().is_some() => {
                overlay.push((std::path::absolute(path)?, memory_file("input", &stock)?));
            }
            _ => *input = memory_file("input", &stock)?.into(),
        }
    }
    if overlay.is_empty() { Ok(()) } else { show_as(invocation, &overlay) }
}
