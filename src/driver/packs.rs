//! `-fextension` and OpenCL C inputs.

use std::ffi::OsString;

use anyhow::{Error, Result};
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
    let is_assembly = languages.contains(&InputLanguage::Assembly)
        && !languages.iter().any(|language| language.is_source());
    if is_opencl || !packs.is_empty() {
        // This gives the passes' errors their lines, even without -g.
        invocation.added.push("-Rpass-analysis=^tailor$".into());
    }
    if is_opencl {
        // Builtins are expanded in place, so how they would be passed vectors does not matter.
        invocation.added.push("-Wno-psabi".into());
        invocation.added.extend(["-Xclang".into(), OPENCL_TYPES.into()]);
        // Without a level, clang optimizes OpenCL C as at -O2 but leaves the vectorizers out.
        if !invocation.flags().any(|flag| flag.starts_with("-O")) {
            invocation.added.extend(["-fvectorize".into(), "-fslp-vectorize".into()]);
        }
    }
    let flags = packs.iter().flat_map(|pack| front_end_flags(pack, is_assembly));
    invocation.added.extend(flags.flat_map(|flag| ["-Xclang".into(), flag]));
    Ok(())
}

fn front_end_flags(pack: &Pack, is_assembly: bool) -> Vec<OsString> {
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
    if pack.folder.is_none() {
        // The header of a built-in pack is no file, and must not show up in dependency files.
        let header = String::from_utf8_lossy(&pack.files[&pack.header]);
        flags.push(predefine(&format!("#ifndef __ASSEMBLER__\n{header}\n#endif")));
    } else if !is_assembly {
        flags.extend(["-include".into(), pack.path(&pack.header).into()]);
        for file in pack.files.keys().filter(|&file| *file != pack.header) {
            flags.push(format!("-fdepfile-entry={}", pack.path(file).display()).into());
        }
    }
    flags
}

/// A flag that adds lines to the text which clang reads before each file.
fn predefine(lines: &str) -> OsString {
    format!("-UTAILOR_PACK\n{lines}").into()
}
