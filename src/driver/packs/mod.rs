//! `-fextension` and OpenCL C inputs.

mod included;
mod modules;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Error, Result, bail};
pub use included::included;
use modules::Opening;
use tailor_model::packs::{self, Pack};

use super::Invocation;
use super::scan::InputLanguage;

/// Clang turns these on for x86 alone.
const OPENCL_TYPES: &str =
    "-cl-ext=+cl_khr_fp64,+__opencl_c_fp64,+cl_khr_fp16,+cl_khr_byte_addressable_store";

pub fn rewrite(invocation: &mut Invocation) -> Result<()> {
    let packs = packs::load(&invocation.options.packs.extensions, &|path| std::fs::read(path))
        .map_err(Error::msg)?;
    let languages: Vec<_> = invocation.inputs().map(|(_, language)| language).collect();
    let is_opencl = languages.contains(&InputLanguage::OpenCl);
    if is_opencl || !packs.is_empty() {
        // This gives the passes' errors their lines, even without -g.
        invocation.added.push("-Rpass-analysis=^tailor$".into());
    }
    if is_opencl {
        // Builtins are expanded in place, so how they would be passed vectors does not matter.
        invocation.added.push("-Wno-psabi".into());
        invocation.add_to_front_end([OPENCL_TYPES.into()]);
        // Without a level, clang optimizes OpenCL C as at -O2 but leaves the vectorizers out.
        if !invocation.flags().any(|flag| flag.starts_with("-O")) {
            invocation.added.extend(["-fvectorize".into(), "-fslp-vectorize".into()]);
        }
    }
    if packs.is_empty() {
        return Ok(());
    }
    let opening = opening(invocation)?;
    let is_plain = opening == Opening::Plain;
    invocation.add_to_front_end(packs.iter().flat_map(macros));
    // The text of a module unit that is preprocessed has its fragment, and the headers in it.
    if !is_plain && languages.contains(&InputLanguage::Preprocessed) {
        return Ok(());
    }
    let may_use_flag = is_plain && !languages.contains(&InputLanguage::Assembly);
    invocation.add_to_front_end((!is_plain).then(|| predefine(modules::OPEN_FRAGMENT)));
    invocation.add_to_front_end(packs.iter().flat_map(|pack| header(pack, may_use_flag)));
    let joins = opening == Opening::Fragment;
    invocation.add_to_front_end(joins.then(|| predefine(modules::JOIN_FRAGMENT)));
    if languages.iter().any(|&language| language != InputLanguage::Assembly) {
        invocation.add_to_front_end(packs.iter().flat_map(dependencies));
    }
    Ok(())
}

/// How the sources start. They must start alike, because the same lines go before each.
fn opening(invocation: &Invocation) -> Result<Opening> {
    let is_text = |language| matches!(language, InputLanguage::C | InputLanguage::Preprocessed);
    let sources = invocation.inputs().filter(|&(_, language)| is_text(language));
    let sources: Vec<_> = sources.map(|(path, _)| (path, Opening::of_file(path))).collect();
    let Some(&(unit, opening)) = sources.iter().find(|source| source.1 != Opening::Plain) else {
        return Ok(Opening::Plain);
    };
    if let Some((other, _)) = sources.iter().find(|source| source.1 != opening) {
        bail!(
            "with -fextension, the module unit {} cannot be compiled in one command with {}",
            unit.display(),
            other.display()
        );
    }
    Ok(opening)
}

fn macros(pack: &Pack) -> Vec<OsString> {
    let mut flags: Vec<OsString> =
        pack.macros.iter().map(|name| format!("-D{name}=1").into()).collect();
    // Opening an extension makes clang accept the pragma that enables it.
    let extensions = pack.macros.iter().filter(|name| name.starts_with("cl_"));
    let opened: String = extensions
        .map(|name| {
            format!(
                "#pragma OPENCL EXTENSION {name} : begin\n#pragma OPENCL EXTENSION {name} : end\n"
            )
        })
        .collect();
    flags.push(predefine(&format!("#ifdef __OPENCL_C_VERSION__\n{opened}#endif")));
    flags
}

/// `-include` puts a header after the user's own, but cannot keep it from some of the inputs.
fn header(pack: &Pack, may_use_flag: bool) -> Vec<OsString> {
    let path = pack.path(&pack.header);
    let text = match pack.folder {
        Some(_) if may_use_flag => return vec!["-include".into(), path.into()],
        Some(_) => format!("#include \"{}\"", path.display()).into(),
        // The header of a built-in pack is no file, and must not show up in dependency files.
        None => String::from_utf8_lossy(&pack.files[&pack.header]),
    };
    vec![predefine(&format!("#ifndef __ASSEMBLER__\n{text}\n#endif"))]
}

/// Flags that put into a dependency file what clang's front end does not read.
fn dependencies(pack: &Pack) -> Vec<OsString> {
    let named = pack.files.keys().filter(|&file| pack.folder.is_some() && *file != pack.header);
    let included = included(pack).into_iter().map(|(path, _)| path);
    let flag = |path: PathBuf| ["-fdepfile-entry=".as_ref(), path.as_os_str()].join(OsStr::new(""));
    named.map(|file| pack.path(file)).chain(included).map(flag).collect()
}

/// A flag that adds lines to the text which clang reads before each file.
fn predefine(lines: &str) -> OsString {
    format!("-UTAILOR_PACK\n{lines}").into()
}
