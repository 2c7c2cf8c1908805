//! `tailor inspect --check`: instructions that would stop a program on its oldest CPU.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::Object;
use serde::Serialize;
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;
use tailor_model::symbols;

use super::code::Code;
use super::{counted, decode};
use crate::records;

#[derive(clap::Args)]
pub struct Limits {
    /// The level that -march set, and any more features, as in x86-64-v2,aes
    #[arg(long, value_name = "LEVEL", requires = "check")]
    baseline: Option<String>,
    /// Accept functions whose names hold one of these, such as code that does its own dispatch
    #[arg(long, value_name = "TEXT", value_delimiter = ',', requires = "check")]
    allow: Vec<String>,
}

#[derive(Serialize)]
pub struct Report {
    file: String,
    baseline: String,
    findings: Vec<Finding>,
}

/// The instructions above the baseline in one function, or in one section if it has no symbols.
#[derive(Serialize)]
struct Finding {
    function: Option<String>,
    member: Option<String>,
    section: String,
    count: usize,
    /// Of the first.
    address: u64,
    instruction: String,
    needs: Vec<&'static str>,
}

pub fn file(path: &Path, data: &[u8], limits: &Limits) -> Result<Report> {
    let file = path.display().to_string();
    let mut report = Report { file, baseline: "the baseline".to_owned(), findings: Vec::new() };
    records::each_object(path, data, |member, data, file| report.add(data, file, member, limits))?;
    Ok(report)
}

fn architecture(file: &object::File) -> Result<&'static Architecture> {
    let name = match file.architecture() {
        object::Architecture::X86_64 => "x86-64",
        object::Architecture::I386 => "i386",
        object::Architecture::Aarch64 => "aarch64",
        object::Architecture::Riscv64 => "riscv64",
        other => bail!("this is code for {other:?}, where tailor has no levels"),
    };
    Architecture::named(name).context("tailor has no levels for this architecture")
}

fn baseline(arch: &Architecture, spelling: Option<&str>) -> Result<FeatureSet> {
    // What compilers mean by 32-bit x86 is the i686.
    let lowest = arch.level_features(0) | arch.set_of(["cmov", "cx8"]);
    let named =
        spelling.map_or(Some(lowest), |spelling| arch.read(spelling)).with_context(|| {
            let levels: Vec<_> = arch.levels.iter().map(|level| level.name).collect();
            let spelling = spelling.unwrap_or_default();
            format!(
                "unknown baseline '{spelling}': expected features, or one of {}",
                levels.join(", ")
            )
        })?;
    Ok(lowest | named)
}

impl Report {
    fn add(
        &mut self,
        data: &[u8],
        file: &object::File,
        member: Option<&str>,
        limits: &Limits,
    ) -> Result<()> {
        ensure!(
            file.sections().next().is_some(),
            "the file has no section headers to find its code by"
        );
        let arch = architecture(file)?;
        let baseline = baseline(arch, limits.baseline.as_deref())?;
        self.baseline = arch.spell(baseline);
        let sections = Code::all(file).context("the file is truncated or damaged")?;

        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for instruction in decode::above(baseline, arch, data, &sections)? {
            let code = &sections[instruction.section];
            if !code.is_exempt(instruction.address) {
                let key = (instruction.section, code.function_at(instruction.address));
                groups.entry(key).or_default().push(instruction);
            }
        }
        for ((section, symbol), group) in groups {
            let function = symbol.map(symbols::signature);
            let is_named = |name: &str| {
                GUARDED.iter().any(|prefix| name.starts_with(prefix))
                    || limits.allow.iter().any(|part| name.contains(part))
            };
            if !symbol.into_iter().chain(function.as_deref()).any(is_named) {
                self.findings.push(Finding {
                    function,
                    member: member.map(str::to_owned),
                    section: sections[section].name.clone(),
                    count: group.len(),
                    address: group[0].address,
                    instruction: group[0].text.clone(),
                    needs: arch.names(group.iter().map(|found| found.needs).collect()).collect(),
                });
            }
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.findings.iter().map(|finding| finding.count).sum()
    }

    pub fn print(&self, out: &mut impl Write) -> Result<()> {
        for Finding { function, member, section, count, address, instruction, needs } in
            &self.findings
        {
            let name = function.clone().unwrap_or_else(|| format!("section {section}"));
            let member = member.as_ref().map(|member| format!(" in {member}")).unwrap_or_default();
            let more = if *count > 1 { format!(", and {} more", count - 1) } else { String::new() };
            let needs = if needs.is_empty() {
                String::new()
            } else {
                format!(" (needs {})", needs.join(", "))
            };
            writeln!(out, "{name}{member}: `{instruction}` at {address:#x}{more}{needs}")?;
        }
        let Self { file, baseline, .. } = self;
        let amount = counted(self.count(), "instruction");
        Ok(writeln!(
            out,
            "{file}: {amount} above {baseline} outside clones and functions with their own target"
        )?)
    }
}

/// The compiler's own helpers for atomics, which test the CPU before they use what is new in it.
const GUARDED: [&str; 6] = [
    "__aarch64_cas",
    "__aarch64_swp",
    "__aarch64_ldadd",
    "__aarch64_ldclr",
    "__aarch64_ldeor",
    "__aarch64_ldset",
];
