//! `tailor ext new`.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const TEMPLATE: [(&str, &str); 3] = [
    ("pack.toml", include_str!("template/pack.toml")),
    ("builtins.h", include_str!("template/builtins.h")),
    ("portable.c", include_str!("template/portable.c")),
];

pub fn run(folder: &Path, out: &mut impl Write) -> Result<()> {
    let shown = folder.display();
    ensure!(!folder.exists(), "{shown} exists already");
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphabetic()),
        "{shown}: the name of a pack's folder must start with a letter"
    );
    let create = || {
        fs::create_dir_all(folder)?;
        TEMPLATE.into_iter().try_for_each(|(file, text)| {
            let text = text.replace("PACK_MACRO", &format!("HAS_{}", name.to_uppercase()));
            fs::write(folder.join(file), text.replace("PACK_NAME", &name))
        })
    };
    create().with_context(|| format!("cannot create {shown}"))?;
    // A bare name might be taken for a built-in pack's.
    let path = Path::new(".").join(folder);
    let path = path.display();
    writeln!(out, "Created the pack '{name}', with one builtin to start from: count_ones.")?;
    writeln!(out, "Check it with:  tailor ext check '{path}'")?;
    writeln!(out, "Use it with:    tailor-cc -fextension='{path}' ...")?;
    Ok(())
}
