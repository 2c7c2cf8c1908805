//! `tailor inspect`: the cloned functions of one file.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use tailor_model::record::Record;
use tailor_model::symbols;
use tailor_model::target::DEFAULT;

use crate::host::Host;
use crate::records;

#[derive(Serialize)]
pub struct Report {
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
    /// A function with cloned loops has the sum of their clones for each target, and is itself the `default`.
    #[serde(flatten)]
    choice: Choice,
    loops: Vec<Loop>,
}

#[derive(Serialize)]
struct Loop {
    /// As in the clones' symbols.
    number: usize,
    reason: String,
    #[serde(flatten)]
    choice: Choice,
}

#[derive(Serialize)]
struct Choice {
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

impl Report {
    pub fn of(path: &Path, data: &[u8], host: Option<&Host>) -> Result<Self> {
        let members = records::members_of(path, data)?;
        Ok(Self {
            file: path.display().to_string(),
            cpu: host.map(|host| host.level_name(host.visible())),
            functions: members.iter().flat_map(|member| functions(member, host)).collect(),
        })
    }

    pub fn count(&self) -> usize {
        self.functions.len()
    }

    pub fn print(&self, out: &mut impl Write) -> Result<()> {
        print(self, out)
    }
}

fn functions(member: &records::Member, host: Option<&Host>) -> Vec<Function> {
    // A linker may keep several files' copies of an inline function's version. One is shown.
    let mut families: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (record, size) in &member.records {
        let family = families.entry((&record.function, &record.unit)).or_default();
        let key = (record.position, &record.target, record.loop_number);
        family.entry(key).or_insert((record, *size));
    }
    let describe = |((symbol, _), versions): ((&String, _), BTreeMap<_, (&Record, u32)>)| {
        let versions: Vec<_> = versions.into_values().collect();
        let mut loops: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &version in &versions {
            version.0.loop_number.inspect(|&number| loops.entry(number).or_default().push(version));
        }
        let first = loops.values().next().unwrap_or(&versions);
        let reason = first[0].0.reason.clone();
        let describe_loop = |(number, versions): (usize, Vec<(&Record, u32)>)| Loop {
            number,
            reason: versions[0].0.reason.clone(),
            choice: choice(&versions, host),
        };
        Function {
            name: symbols::signature(symbol),
            symbol: symbol.clone(),
            member: member.name.clone(),
            reason,
            choice: choice(&versions, host),
            loops: loops.into_iter().map(describe_loop).collect(),
        }
    };
    families.into_iter().map(describe).collect()
}

/// `versions` are in the order of dispatch, and there is at least one.
fn choice(versions: &[(&Record, u32)], host: Option<&Host>) -> Choice {
    let sum = |same: &[(&Record, u32)]| Version {
        target: same[0].0.target.clone(),
        size: same.iter().fold(0, |sum, version| version.1.saturating_add(sum)),
    };
    let select = |host: &Host| {
        let runs = |record: &&Record| {
            host.arch.read(&record.needs).is_some_and(|needs| host.visible().contains(needs))
        };
        let first = versions.iter().map(|version| version.0).find(runs);
        first.map_or(DEFAULT, |record| &record.target).to_owned()
    };
    Choice {
        clones: versions.chunk_by(|one, other| one.0.target == other.0.target).map(sum).collect(),
        selected: host.filter(|host| host.arch.name == versions[0].0.architecture).map(select),
    }
}

fn print(report: &Report, out: &mut impl Write) -> Result<()> {
    for function in &report.functions {
        let member =
            function.member.as_ref().map(|member| format!(" in {member}")).unwrap_or_default();
        writeln!(out, "{}{member}: cloned because {}", function.name, function.reason)?;
        for clone in &function.choice.clones {
            let mark = if function.choice.selected.as_ref() == Some(&clone.target) {
                "  <- this CPU"
            } else {
                ""
            };
            writeln!(out, "  {:<14}{:>8} bytes{mark}", clone.target, clone.size)?;
        }
        for Loop { number, choice, .. } in &function.loops {
            let targets: Vec<_> = choice.clones.iter().rev().map(|it| it.target.as_str()).collect();
            writeln!(out, "  loop {number}: {}", targets.join(", "))?;
        }
    }
    let count = report.functions.len();
    let bytes: u64 = report
        .functions
        .iter()
        .flat_map(|function| &function.choice.clones)
        .map(|clone| u64::from(clone.size))
        .sum();
    match count {
        0 => writeln!(out, "{}: no cloned functions", report.file)?,
        1 => writeln!(out, "{}: 1 cloned function, {bytes} bytes", report.file)?,
        _ => writeln!(out, "{}: {count} cloned functions, {bytes} bytes", report.file)?,
    }
    Ok(())
}
