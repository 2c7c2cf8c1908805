//! Finds the instructions that a baseline lacks.

use std::collections::{BTreeMap, HashMap};
use std::process::Command;

use anyhow::{Result, ensure};
use iced_x86::{CpuidFeature, Decoder, DecoderOptions, FastFormatter, Mnemonic};
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;

use super::code::Code;
use crate::memory_file::memory_file;
use crate::toolchain::Tool;

const OBJDUMP: Tool = Tool { name: "llvm-objdump", package: "llvm-22" };

pub struct Instruction {
    /// An index into the sections of code.
    pub section: usize,
    pub address: u64,
    pub text: String,
    /// The features that it needs beyond the baseline, where the decoder names them.
    pub needs: FeatureSet,
}

pub fn above(
    baseline: FeatureSet,
    arch: &Architecture,
    file: &[u8],
    sections: &[Code],
) -> Result<Vec<Instruction>> {
    match arch.name {
        "x86-64" => Ok(x86(64, baseline, arch, sections)),
        "i386" => Ok(x86(32, baseline, arch, sections)),
        _ => undecodable(baseline, arch, file, sections),
    }
}

/// LLVM's x86 disassembler decodes everything whatever the CPU, so another decoder is asked.
fn x86(
    bits: u32,
    baseline: FeatureSet,
    arch: &Architecture,
    sections: &[Code],
) -> Vec<Instruction> {
    let sets: HashMap<_, _> = CpuidFeature::values()
        .map(|feature| (feature, arch.set_of([llvm_name(feature)])))
        .collect();
    let mut found = Vec::new();
    for (section, code) in sections.iter().enumerate() {
        for (address, bytes) in code.pieces() {
            for instruction in Decoder::with_ip(bits, bytes, address, DecoderOptions::NONE) {
                // Old CPUs run `tzcnt` as `bsf`, which compilers rely on, and `rdssp` as a no-op.
                // `xgetbv` is how a program asks what it may use.
                use Mnemonic::{Rdsspd, Rdsspq, Tzcnt, Xgetbv};
                let features = instruction.cpuid_features().iter();
                let needs =
                    features.map(|feature| sets[feature]).collect::<FeatureSet>() - baseline;
                if !needs.is_empty()
                    && !matches!(instruction.mnemonic(), Tzcnt | Xgetbv | Rdsspd | Rdsspq)
                {
                    let mut text = String::new();
                    FastFormatter::new().format(&instruction, &mut text);
                    found.push(Instruction { section, address: instruction.ip(), text, needs });
                }
            }
        }
    }
    found
}

fn llvm_name(feature: CpuidFeature) -> String {
    let name = match feature {
        CpuidFeature::SSE4_1 => "sse4.1",
        CpuidFeature::SSE4_2 => "sse4.2",
        CpuidFeature::BMI1 => "bmi",
        CpuidFeature::CMPXCHG16B => "cx16",
        CpuidFeature::PCLMULQDQ => "pclmul",
        CpuidFeature::RDRAND => "rdrnd",
        _ => return format!("{feature:?}").to_lowercase().replace("amx_", "amx-").replace('_', ""),
    };
    name.to_owned()
}

/// What LLVM decodes for a CPU with every feature, and not for the baseline.
fn undecodable(
    baseline: FeatureSet,
    arch: &Architecture,
    file: &[u8],
    sections: &[Code],
) -> Result<Vec<Instruction>> {
    let path = memory_file("the file", file)?;
    let disassemble = |features: FeatureSet| -> Result<_> {
        let flags: Vec<_> = arch.names(features).map(|name| format!("+{name}")).collect();
        let done = Command::new(OBJDUMP.find()?)
            .args(["-d", "--no-show-raw-insn", &format!("--mattr={}", flags.join(","))])
            .arg(&path)
            .output()?;
        ensure!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr).trim());
        Ok(listing(&String::from_utf8_lossy(&done.stdout), sections))
    };
    let plain = disassemble(baseline)?;
    let full = disassemble(arch.set_of(arch.features.iter().map(|feature| feature.name)))?;
    let is_unknown = |text: &String| text == "<unknown>";
    let found = full
        .into_iter()
        .filter(|(place, text)| !is_unknown(text) && plain.get(place).is_some_and(is_unknown));
    let needs = FeatureSet::default();
    Ok(found
        .map(|((section, address), text)| Instruction { section, address, text, needs })
        .collect())
}

/// Each instruction's text, by its section and address. Sections come in the file's order.
fn listing(text: &str, sections: &[Code]) -> BTreeMap<(usize, u64), String> {
    let mut remaining = sections.iter().enumerate().filter(|(_, code)| !code.bytes.is_empty());
    let (mut section, mut instructions) = (None, BTreeMap::new());
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("Disassembly of section ") {
            section = remaining.find(|(_, code)| name.strip_suffix(':') == Some(&code.name));
        } else if let Some((address, text)) = line.split_once(':')
            && let Ok(address) = u64::from_str_radix(address.trim(), 16)
            && let Some((section, _)) = section
        {
            instructions.insert((section, address), text.trim().replace('\t', " "));
        }
    }
    instructions
}
