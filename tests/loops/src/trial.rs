//! Builds one program with both compilers, runs it on each CPU, and finds what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result};
use object::{Object, ObjectSymbol};

use crate::config::{Arch, Config, Link, words};
use crate::kernel::{Kernel, number_in};
use crate::program::Program;
use crate::shell::Shell;

#[derive(Default)]
pub struct Verdict {
    pub agreed: usize,
    /// Of those that agreed.
    pub cloned: usize,
    /// Misaligned loops that crash in clang's build too.
    pub unforgiven: usize,
    /// Why clang's build is no oracle.
    pub skipped: Option<String>,
    /// A fault of the whole program.
    pub fault: Option<String>,
    /// The first fault of each loop.
    pub loop_faults: BTreeMap<u32, String>,
}

impl Verdict {
    pub fn failed(&self) -> bool {
        self.fault.is_some() || !self.loop_faults.is_empty()
    }
}

/// Each loop's checksum, or how it crashed.
type Results = BTreeMap<u32, Result<String, String>>;

#[derive(Clone, Copy, PartialEq)]
enum Compiler {
    Clang,
    Tailor,
}

pub struct Trial<'a> {
    pub config: &'a Config,
    pub cpus: &'a [String],
    pub kernels: &'a [&'a Kernel],
    pub program: Program,
    pub shell: Shell<'a>,
    pub verdict: Verdict,
}

impl Trial<'_> {
    pub fn judge(&mut self) -> Result<()> {
        self.program.write(self.shell.folder()).context("cannot write the program")?;
        let target = self.config.arch.target();
        let harness = words(&["\"$CLANG\"", target, "-O1 -fPIC -c harness.c"]);
        if !self.step(Compiler::Clang, &harness)? {
            return Ok(());
        }

        let (mut counted, mut profile) = (Vec::new(), String::new());
        if let Some((counting, using)) = self.config.profile {
            if !self.build(Compiler::Tailor, "counting", counting)? {
                return Ok(());
            }
            // Clang's counting build is not made, so nothing shows what it would forgive.
            let aligned = self.kernels.iter().filter(|kernel| !kernel.misaligned);
            counted = self.run_everywhere("counting", &numbers(aligned))?;
            let merge =
                "\"$(\"$CLANG\" -print-prog-name=llvm-profdata)\" merge *.profraw -o counts";
            if !self.step(Compiler::Tailor, merge)? {
                return Ok(());
            }
            profile = format!("{using}=counts");
        }

        if !self.build(Compiler::Clang, "clang", &profile)? {
            return Ok(());
        }
        let expected = self.run("clang", &self.cpus[0], &numbers(self.kernels.iter()))?;
        let mut working = Vec::new();
        for kernel in self.kernels {
            match &expected[&kernel.number] {
                Ok(_) => working.push(kernel.number),
                Err(_) if kernel.misaligned => self.verdict.unforgiven += 1,
                Err(crash) => {
                    self.verdict.skipped = Some(format!("loop {}: {crash}", kernel.number));
                    return Ok(());
                }
            }
        }

        if !self.build(Compiler::Tailor, "tailor", &profile)? {
            return Ok(());
        }
        let found = self.run_everywhere("tailor", &working)?;
        self.compare("", &found, &expected);
        self.compare("the counting build ", &counted, &expected);
        let cloned = self.inspect()?;
        working.retain(|number| !self.verdict.loop_faults.contains_key(number));
        self.verdict.agreed = working.len();
        self.verdict.cloned = working.iter().filter(|number| cloned.contains(number)).count();
        Ok(())
    }

    /// Runs a line. If it fails, that is the compiler's fault.
    fn step(&mut self, compiler: Compiler, line: &str) -> Result<bool> {
        let Some(failure) = self.shell.run(line)?.failure else { return Ok(true) };
        let blame = match compiler {
            Compiler::Clang => &mut self.verdict.skipped,
            Compiler::Tailor => &mut self.verdict.fault,
        };
        blame.get_or_insert(failure);
        Ok(false)
    }

    fn build(&mut self, compiler: Compiler, name: &str, profile: &str) -> Result<bool> {
        let Config { flags, link_flags, cloning, .. } = self.config;
        let (c, cpp, cloning) = match compiler {
            Compiler::Clang => ("\"$CLANG\"", "\"$CLANG\" --driver-mode=g++", ""),
            Compiler::Tailor => ("tailor-cc", "tailor-c++", *cloning),
        };
        let flags = words(&[flags, cloning, profile, "-w -fopenmp-simd"]);
        let (mut lines, mut objects) = (Vec::new(), String::new());
        for source in self.program.sources.keys() {
            let driver =
                if source.ends_with(".c") { c.into() } else { format!("{cpp} -std=c++20") };
            lines.push(format!("{driver} {flags} -c {source} -o {name}-{source}.o"));
            objects += &format!("{name}-{source}.o ");
        }
        let link = format!("{cpp} {flags} {link_flags}");
        if self.config.link == Link::Shared {
            lines.push(format!("{link} -shared {objects}-o {name}.so"));
            objects = format!("./{name}.so ");
        }
        lines.push(format!("{link} harness.o {objects}-o {name}"));
        for line in lines {
            if !self.step(compiler, &line)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn run_everywhere(&mut self, name: &str, loops: &[u32]) -> Result<Vec<Results>> {
        self.cpus.iter().map(|cpu| self.run(name, cpu, loops)).collect()
    }

    /// Runs the loops, and starts again after each one that crashes.
    fn run(&mut self, name: &str, cpu: &str, mut loops: &[u32]) -> Result<Results> {
        let mut results = Results::new();
        loop {
            let list: String = loops.iter().map(|number| format!(" {number}")).collect();
            let output = self.shell.run(&format!("(ulimit -t 20; {cpu} ./{name}{list})"))?;
            let mut last = None;
            for line in output.stdout.lines() {
                let Some((number, rest)) = loops.split_first() else { break };
                let Some(checksum) = line.strip_prefix(&format!("{number} ")) else { break };
                results.insert(*number, Ok(checksum.into()));
                (last, loops) = (Some(*number), rest);
            }
            // A crash on the way out counts against the last loop.
            let blamed = loops.first().copied().or(last.filter(|_| output.failure.is_some()));
            let Some(number) = blamed else { return Ok(results) };
            results.insert(number, Err(output.failure.unwrap_or("no checksum".into())));
            if loops.len() <= 1 {
                return Ok(results);
            }
            loops = &loops[1..];
        }
    }

    fn compare(&mut self, build: &str, found: &[Results], expected: &Results) {
        for (cpu, results) in self.cpus.iter().zip(found) {
            for kernel in self.kernels {
                let number = kernel.number;
                let (whose, right) = match kernel.follows_clang {
                    true => ("clang's build", expected),
                    false => ("its baseline", &found[0]),
                };
                let fault = match results.get(&number) {
                    Some(Err(crash)) => format!("{build}crashes on `{cpu}` ({crash})"),
                    Some(checksum) if *checksum != right[&number] => {
                        format!("{build}differs from {whose} on `{cpu}`")
                    }
                    _ => continue,
                };
                self.verdict.loop_faults.entry(number).or_insert(fault);
            }
        }
    }

    /// Checks the file that holds the loops, and returns those that have clones.
    fn inspect(&mut self) -> Result<BTreeSet<u32>> {
        let Config { arch, link, sanitizer, .. } = *self.config;
        let file = if link == Link::Shared { "tailor.so" } else { "tailor" };
        // The C library and the sanitizers' libraries do their own dispatch.
        let only_ours = link == Link::Shared || link == Link::Dynamic && sanitizer.is_none();
        if arch == Arch::X86_64 && only_ours {
            self.step(Compiler::Tailor, &format!("tailor inspect --check {file}"))?;
        }

        let bytes = fs::read(self.shell.folder().join(file))?;
        let linked = object::File::parse(&*bytes).with_context(|| format!("cannot read {file}"))?;
        let names = linked.symbols().filter_map(|symbol| symbol.name().ok());
        let cloned: BTreeSet<_> =
            names.filter(|name| name.contains(".default")).filter_map(number_in).collect();

        if self.step(Compiler::Tailor, &format!("tailor inspect --json {file} >records.json"))? {
            let report = fs::read(self.shell.folder().join("records.json"))?;
            let report: serde_json::Value =
                serde_json::from_slice(&report).context("tailor inspect printed no JSON")?;
            let functions = report["functions"].as_array().into_iter().flatten();
            let listed =
                functions.filter_map(|entry| number_in(entry["symbol"].as_str()?)).collect();
            if let Some(number) = cloned.difference(&listed).next() {
                let fault = format!("loop {number} has clones that tailor inspect does not list");
                self.verdict.fault.get_or_insert(fault);
            }
        }
        Ok(cloned)
    }
}

fn numbers<'a>(kernels: impl Iterator<Item = &'a &'a Kernel>) -> Vec<u32> {
    kernels.map(|kernel| kernel.number).collect()
}
