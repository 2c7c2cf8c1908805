//! `tailor cpu`.

use std::io::Write;

use anyhow::{Context, Result};
use tailor_model::arch::CAP_VARIABLE;

use crate::host::Host;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print only the levels that this CPU can run, one on each line
    #[arg(long)]
    levels: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    let host = Host::detect().context("tailor has no levels for this machine's architecture")?;
    if arguments.levels {
        for level in &host.arch.levels[..=host.arch.level_of(host.features).unwrap_or(0)] {
            writeln!(out, "{}", level.name)?;
        }
        return Ok(());
    }
    writeln!(out, "{}", host.level_name(host.visible()))?;
    if !host.cap.is_empty() {
        let meaning = if host.arch.named_by(&host.cap).is_some() {
            "caps"
        } else {
            "names no level or feature, so it selects the baseline on"
        };
        writeln!(
            out,
            "{CAP_VARIABLE}={} {meaning} this CPU, which is {}",
            host.cap,
            host.level_name(host.features)
        )?;
    }
    writeln!(out, "features: {}", host.arch.names(host.visible()).collect::<Vec<_>>().join(" "))?;
    Ok(())
}
