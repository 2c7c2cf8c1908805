//! Makes the objects that stand for all builds of a product.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use object::ObjectSection;
use tailor_model::arch::Architecture;
use tailor_model::record::Record;
use tailor_model::stable_hash;
use tailor_model::target::DEFAULT;

use super::entries::{self, Choice};
use super::interface::Interface;
use super::level::{self, Level};
use super::split::{self, Build, Linked};
use super::{Product, elf, seal};
use crate::cargo::session;

const REASON: &str = "-fclone-reparse built it for each level";

/// `builds` start with the baseline's. Gives nothing if that serves all levels.
pub fn all(
    product: &Product,
    builds: &mut [Build],
    linked: Linked,
    scratch: &Path,
) -> Result<Option<Vec<PathBuf>>> {
    let Some(arch) = session::architecture(&product.target).filter(|_| builds.len() > 1) else {
        return Ok(None);
    };
    split::mark_shared(builds, linked)?;
    let mut interface = Interface::of(builds, linked)?;
    let (mut gathered, mut essences) = (Vec::new(), Vec::new());
    for (index, build) in builds.iter().enumerate() {
        gathered.push(seal::gather(
            build,
            &interface,
            linked,
            scratch.join(format!("copy{index}")),
        )?);
        essences.push(gathered[index].essence()?);
    }
    let (mut files, mut likenesses) = (Vec::new(), Vec::new());
    for (build, data) in builds.iter().zip(&essences) {
        let file = object::File::parse(&**data)?;
        likenesses.push(elf::likeness(&file, |name| interface.has(name))?);
        files.push((build.name(), file));
    }
    let first_alike = |likeness| likenesses.iter().position(|other| other == likeness).unwrap_or(0);
    let serving: Vec<_> = likenesses.iter().map(first_alike).collect();
    if serving.iter().all(|&index| index == 0) {
        return Ok(None);
    }
    interface.keep_common_data(&files)?;

    // A program may link several archives.
    let unit = (linked == Linked::Archive)
        .then(|| format!("{:08x}.", stable_hash(essences[0].iter().copied()) >> 32));
    let suffix = |index: usize| {
        let level = builds[index].level.as_ref().map_or(DEFAULT.to_owned(), Level::suffix);
        unit.clone().unwrap_or_default() + &level
    };
    let mut made = vec![scratch.join(format!("{}.entries.o", product.name))];
    for index in (0..builds.len()).filter(|&index| serving[index] == index) {
        let output = scratch.join(format!("{}.{}.o", product.name, suffix(index)));
        gathered[index].seal(&interface, &suffix(index), &output)?;
        made.push(output);
    }

    let choice = |(position, index): (usize, usize)| {
        let (level, copy) = (builds[index].level.as_ref(), serving[index]);
        let record = Record {
            function: product.name.clone(),
            architecture: arch.name.to_owned(),
            position,
            target: level.map_or(DEFAULT, |level| &level.name).to_owned(),
            needs: level.map(|level| level.needs.clone()).unwrap_or_default(),
            reason: REASON.to_owned(),
            ..Record::default()
        };
        let code = elf::loaded(&files[copy].1).filter(elf::is_code);
        let text_size = code.map(|section| section.size()).sum();
        Choice { record, suffix: suffix(copy), text_size, sections: seal::sections(&builds[copy]) }
    };
    let choices: Vec<_> =
        tested(arch, builds, &serving).into_iter().enumerate().map(choice).collect();
    let text = entries::module(arch, &interface, &choices)?;
    level::compile(&text, &product.target, &[], &made[0]).context("cannot compile the entries")?;
    Ok(Some(made))
}

/// The builds that dispatch must test for, in its order. One is left out if the next test picks the same copy.
fn tested(arch: &Architecture, builds: &[Build], serving: &[usize]) -> Vec<usize> {
    let needs =
        |index: usize| builds[index].level.as_ref().map(|it| it.features(arch)).unwrap_or_default();
    let mut rising = vec![0];
    for index in 1..builds.len() {
        let below = rising[rising.len() - 1];
        if serving[index] != serving[below] || !needs(index).contains(needs(below)) {
            rising.push(index);
        }
    }
    rising.reverse();
    rising
}
