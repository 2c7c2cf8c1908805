//! `tailor inspect`.

mod check;
mod code;
mod decode;
mod read;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::Serialize;
use tailor_model::record::Record;
use tailor_model::symbols;

use crate::host::Host;

#[derive(clap::Args)]
pub struct Arguments {
    /// An ELF object, archive, shared library or executable, stripped or not
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Find instructions above the baseline, outside clones and functions with their own target
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    limits: check::Limits,
}

#[derive(Serialize)]
struct Report {
    file: String,
    /// This CPU's level, under `TAILOR_CPU`.
    cpu: Option<&'static str>,
    functions: Vec<Function>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    symbol: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    member: Option<String>,
    reason: String,
    /// In the order that dispatch tries them.
    clones: Vec<Version>,
    /// The target that this CPU runs, if it runs this architecture.
    selected: Option<String>,
}

#[derive(Serialize)]
struct Version {
    target: String,
    size: u32,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let file = arguments.file.display().to_string();
    let members = read::members(&arguments.file).with_context(|| file.clone())?;
    if arguments.check {
        let report = check::file(&arguments.file, &arguments.limits).context(file)?;
        report.print(arguments.json, out)?;
        return Ok(if report.is_clean() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let host = Host::detect();
    let functions = members.iter().flat_map(|member| functions(member, host.as_ref())).collect();
    let report = Report { file, cpu: host.map(|host| host.level_name(host.visible())), functions };
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&report)?)?;
    } else {
        print(&report, out)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn functions(member: &read::Member, host: Option<&Host>) -> Vec<Function> {
    // A linker may keep several files' copies of an inline function's version. One is shown.
    let mut families: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (record, size) in &member.records {
        let family = families.entry((&record.function, &record.unit)).or_default();
        family.entry((record.position, &record.target)).or_insert((record, *size));
    }
    let runs_here = |record: &&Record| {
        let host = host.filter(|host| host.arch.name == record.architecture);
        host.is_some_and(|host| {
            host.arch.read(&record.needs).is_some_and(|needs| host.visible().contains(needs))
        })
    };
    let describe = |((symbol, _), versions): ((&String, _), BTreeMap<_, (&Record, u32)>)| {
        let records = || versions.values().map(|&(record, _)| record);
        Function {
            name: symbols::signature(symbol),
            symbol: symbol.clone(),
            member: member.name.clone(),
            reason: records().map(|record| record.reason.clone()).next().unwrap_or_default(),
            clones: versions
                .values()
                .map(|&(record, size)| Version { target: record.target.clone(), size })
                .collect(),
            selected: records().find(runs_here).map(|record| record.target.clone()),
        }
    };
    families.into_iter().map(describe).collect()
}

fn print(report: &Report, out: &mut impl Write) -> Result<()> {
    for function in &report.functions {
        let member =
            function.member.as_ref().map(|member| format!(" in {member}")).unwrap_or_default();
        writeln!(out, "{}{member}: cloned because {}", function.name, function.reason)?;
        for clone in &function.clones {
            let mark = if function.selected.as_ref() == Some(&clone.target) {
                "  <- this CPU"
            } else {
                ""
            };
            writeln!(out, "  {:<14}{:>8} bytes{mark}", clone.target, clone.size)?;
        }
    }
    let count = report.functions.len();
    let bytes: u64 = report
        .functions
        .iter()
        .flat_map(|function| &function.clones)
        .map(|clone| u64::from(clone.size))
        .sum();
    match count {
        0 => writeln!(out, "{}: no cloned functions", report.file)?,
        1 => writeln!(out, "{}: 1 cloned function, {bytes} bytes", report.file)?,
        _ => writeln!(out, "{}: {count} cloned functions, {bytes} bytes", report.file)?,
    }
    Ok(())
}
