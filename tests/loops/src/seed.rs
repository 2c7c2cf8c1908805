//! Tries one seed, and narrows its failures down to reproducers.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::Options;
use crate::config::Config;
use crate::kernel::Kernel;
use crate::program::Program;
use crate::shell::Shell;
use crate::trial::{Trial, Verdict};

pub struct Seed<'a> {
    seed: u32,
    options: &'a Options,
    config: Config,
    cpus: Vec<String>,
}

impl<'a> Seed<'a> {
    pub fn new(seed: u32, options: &'a Options, host_levels: &[String]) -> Self {
        let config = Config::new(seed);
        Self { seed, options, cpus: config.cpus(host_levels), config }
    }

    /// Returns the verdict and its report: one line, and one more for each fault and folder.
    pub fn run(&self) -> Result<(Verdict, String)> {
        let Options { only, loops, reproducers, .. } = *self.options;
        let numbers = only.map_or(1..=loops, |number| number..=number);
        let kernels: Vec<_> =
            numbers.map(|number| Kernel::new(&self.config, self.seed, number)).collect();
        let kernels: Vec<_> = kernels.iter().collect();
        let trial = self.attempt(&kernels)?;
        let verdict = &trial.verdict;

        let state = match &verdict.skipped {
            _ if verdict.failed() => "FAILED",
            Some(_) => "skipped",
            None => "ok",
        };
        let (seed, flags, Verdict { agreed, cloned, .. }) =
            (self.seed, self.config.describe(), verdict);
        let mut report =
            format!("seed {seed}: {state}, {agreed} agree, {cloned} cloned ({flags})\n");
        if let Some(cause) = &verdict.skipped {
            report += &format!("  clang's build fails: {cause}\n");
        }
        if let Some(fault) = &verdict.fault {
            report += &format!("  {fault}\n");
        }
        let mut suspects = Vec::new();
        for kernel in &kernels {
            if let Some(fault) = verdict.loop_faults.get(&kernel.number) {
                report += &format!("  loop {} ({}): {fault}\n", kernel.number, kernel.shape);
                suspects.push(*kernel);
            }
        }

        if state != "ok" || only.is_some() {
            report += &format!("  kept in {}\n", self.keep(&trial)?.display());
        }
        if kernels.len() > 1 && reproducers > 0 {
            if verdict.fault.is_some() {
                suspects.insert(0, self.bisect(&kernels)?);
            }
            for suspect in suspects.into_iter().take(reproducers) {
                let alone = [suspect];
                let alone = self.attempt(&alone)?;
                if alone.verdict.failed() {
                    let folder = self.keep(&alone)?;
                    report +=
                        &format!("  loop {} fails alone in {}\n", suspect.number, folder.display());
                }
            }
        }
        Ok((trial.verdict, report))
    }

    fn attempt<'b>(&'b self, kernels: &'b [&'b Kernel]) -> Result<Trial<'b>> {
        let mut trial = Trial {
            config: &self.config,
            cpus: &self.cpus,
            kernels,
            program: Program::new(kernels),
            shell: Shell::new(&self.options.environment)?,
            verdict: Verdict::default(),
        };
        trial.judge()?;
        Ok(trial)
    }

    /// The kernel that causes a fault of the whole program, if one does so by itself.
    fn bisect<'b>(&self, mut kernels: &[&'b Kernel]) -> Result<&'b Kernel> {
        while kernels.len() > 1 {
            let (first, second) = kernels.split_at(kernels.len() / 2);
            kernels = if self.attempt(first)?.verdict.fault.is_some() { first } else { second };
        }
        Ok(kernels[0])
    }

    fn keep(&self, trial: &Trial) -> Result<PathBuf> {
        let folder = self.options.failures.join(match trial.kernels {
            [kernel] => format!("loops-{}-{}", self.seed, kernel.number),
            _ => format!("loops-{}", self.seed),
        });
        fs::create_dir_all(&folder)
            .and_then(|()| trial.program.write(&folder))
            .and_then(|()| fs::write(folder.join("run.sh"), trial.shell.script()))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        Ok(folder)
    }
}
