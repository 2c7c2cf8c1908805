//! `tailor generate`: manual pages and shell completions.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap_complete::Shell;

/// The pages of the commands that take another program's flags, and so have no parser to ask.
const WRITTEN_PAGES: [(&str, &str); 4] = [
    ("tailor-cc.1", include_str!("../../packaging/tailor-cc.1")),
    ("tailor-c++.1", ".so man1/tailor-cc.1\n"),
    ("tailor-fc.1", ".so man1/tailor-cc.1\n"),
    ("cargo-tailor.1", include_str!("../../packaging/cargo-tailor.1")),
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    product: Product,
}

#[derive(clap::Subcommand)]
enum Product {
    /// Write a manual page for each command into a folder
    Man {
        /// The folder, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
    /// Print a shell's completions for tailor
    Completions { shell: Shell },
}

pub fn run(arguments: &Arguments, mut tailor: clap::Command, out: &mut impl Write) -> Result<()> {
    match &arguments.product {
        Product::Man { folder } => {
            let write = || {
                std::fs::create_dir_all(folder)?;
                clap_mangen::generate_to(tailor, folder)?;
                WRITTEN_PAGES
                    .iter()
                    .try_for_each(|(name, text)| std::fs::write(folder.join(name), text))
            };
            write().with_context(|| format!("cannot write to {}", folder.display()))
        }
        Product::Completions { shell } => {
            // The generator panics if a write fails.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut tailor, "tailor", &mut script);
            Ok(out.write_all(&script)?)
        }
    }
}
