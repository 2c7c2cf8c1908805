//! The `-march` build that tailor is held to: one for the features and the vector width of a level.

use tailor_model::arch::Level;
use tailor_model::arch::x86::X86_64;

use crate::Bench;

/// The level that most CPUs in use have.
const COMMON: &str = "x86-64-v3";

pub struct Peer(&'static Level);

impl Peer {
    /// This CPU's level, and then the common one if that is lower.
    pub fn all(bench: &Bench) -> Vec<Self> {
        let own = bench.levels.last().map_or("x86-64", String::as_str);
        let runs = |level: &&Level| bench.levels.iter().any(|name| name == level.name);
        let levels = X86_64.levels.iter().rev().filter(runs);
        levels.filter(|level| [own, COMMON].contains(&level.name)).map(Self).collect()
    }

    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// The CPU that compilers know, and the features beyond it.
    pub fn cpu(&self) -> (&'static str, &'static [&'static str]) {
        self.0.name.strip_suffix('x').map_or((self.0.name, &[]), |below| (below, self.0.adds))
    }

    pub fn clang_flags(&self) -> String {
        let ((cpu, features), width) = (self.cpu(), self.0.vector_bits);
        let features = features.iter().flat_map(|&feature| [" -m", feature]).collect::<String>();
        format!("-ffp-contract=off -march={cpu}{features} -mprefer-vector-width={width}")
    }

    pub fn rust_flags(&self) -> String {
        let (cpu, features) = self.cpu();
        let is_wide = self.0.vector_bits > 256;
        let features = features.iter().flat_map(|&feature| [" -Ctarget-feature=+", feature]);
        let width = is_wide.then_some(" -Ctarget-feature=-prefer-256-bit");
        format!("-Ctarget-cpu={cpu}{}", features.chain(width).collect::<String>())
    }

    /// The headings of `ratios`.
    pub fn columns(&self) -> [String; 3] {
        let level = self.name().trim_start_matches("x86-64-");
        [format!("-march {level}"), format!("tailor at {level}"), format!("{level} over best")]
    }

    /// Two times over the baseline's, and tailor's over the faster of the baseline and the peer.
    pub fn ratios(march: f64, tailor: f64) -> [f64; 3] {
        [march, tailor, tailor / march.min(1.0)]
    }
}
