//! Stands between rustc and the project's linker, and gives that objects in place of bitcode.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::backend::{Backend, Purpose};
use super::unit::Unit;
use crate::cargo::copies::Product;
use crate::cargo::hotspots;
use crate::cargo::inputs::Input;
use crate::cargo::link_line::LinkLine;
use crate::cargo::messages::Message;
use crate::cargo::session::{Session, link_to_self};

const JOB: &str = "job.json";
const MESSAGES: &str = "messages.json";

#[derive(Serialize, Deserialize)]
pub struct Job {
    linker: PathBuf,
    backend: Backend,
    /// Under LTO, dependencies are still bitcode.
    has_lto: bool,
    product: Option<Product>,
    /// For the unit's files. Rustdoc's links have none.
    stem: Option<String>,
    folder: PathBuf,
}

impl Job {
    /// Makes this program the unit's linker. It takes the real one's name, from which rustc infers the flags.
    pub fn interpose(
        unit: &mut Unit,
        backend: Backend,
        has_lto: bool,
        product: Option<Product>,
        scratch: &Path,
    ) -> Result<()> {
        let default = match unit.value("-Clinker-flavor") {
            Some("ld") => "ld",
            Some("ld.lld") => "lld",
            _ => "cc",
        };
        let linker = PathBuf::from(unit.value("-Clinker").unwrap_or(default));
        let name = linker.file_name().context("the linker has no name")?;
        let link = link_to_self(scratch.join(name).join(name))?;
        let stem = unit.value("--out-dir").map(|_| unit.stem());
        let job = Self { linker, backend, has_lto, product, stem, folder: scratch.to_owned() };
        fs::write(link.with_file_name(JOB), serde_json::to_vec(&job)?)?;
        unit.extend([format!("-Clinker={}", link.display())]);
        Ok(())
    }

    /// The job that was left beside this name of the program.
    pub fn of(called_as: &Path) -> Option<Self> {
        let is_in_namesake = called_as.parent()?.file_name() == called_as.file_name();
        let text = is_in_namesake.then(|| fs::read(called_as.with_file_name(JOB)).ok())??;
        serde_json::from_slice(&text).ok()
    }

    /// What the links have said. Rustc hides a linker's output, so it comes this way.
    pub fn messages(scratch: &Path) -> Vec<Message> {
        let text = fs::read(scratch.join(MESSAGES)).unwrap_or_default();
        let all = serde_json::Deserializer::from_slice(&text).into_iter::<Vec<Message>>();
        all.flatten().flatten().collect()
    }

    pub fn run(&self, given: Vec<OsString>) -> Result<ExitCode> {
        let mut messages = Vec::new();
        let outcome = self.link(given, &mut messages);
        messages.extend(outcome.as_ref().err().map(Message::error));
        let mut file =
            fs::File::options().create(true).append(true).open(self.folder.join(MESSAGES))?;
        file.write_all(&serde_json::to_vec(&messages)?)?;
        outcome
    }

    fn link(&self, given: Vec<OsString>, messages: &mut Vec<Message>) -> Result<ExitCode> {
        let (session, scratch) = (Session::current()?, tempfile::tempdir_in(&self.folder)?);
        let mut line = LinkLine::new(given)?;
        let seeks_hotspots = !session.options()?.hotspots.is_empty();
        let mut inputs = Vec::new();
        for place in line.inputs(&session.folder) {
            if self.has_lto || seeks_hotspots || place.is_object() {
                let input = Input::read(&place.path)?;
                inputs.push((place, input.has_bitcode(), input));
            }
        }
        let members = inputs.iter_mut().flat_map(|(_, _, input)| &mut input.members);
        self.backend.finish(members, Purpose::Link, messages)?;
        for (place, _, input) in inputs.iter_mut().filter(|(_, had_bitcode, _)| *had_bitcode) {
            input.members.retain(|member| !member.data.is_empty());
            line.replace(place, input, scratch.path())?;
        }
        if let Some(stem) = &self.stem {
            let members = inputs.iter().flat_map(|(_, _, input)| &input.members);
            hotspots::note(&session, stem, members)?;
        }
        drop(inputs);

        if let Some(product) = &self.product
            && product.take_link(&session, &mut line, scratch.path(), messages)?.is_break()
        {
            return Ok(ExitCode::SUCCESS);
        }
        // Rustc has put its own tools on the path.
        let status = Command::new(&self.linker)
            .args(line.into_arguments(scratch.path())?)
            .status()
            .with_context(|| format!("cannot run the linker `{}`", self.linker.display()))?;
        Ok(crate::exit_code(status))
    }
}
