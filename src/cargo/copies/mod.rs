//! `-fclone-reparse` for Rust: one copy of the program for each level, in one file.
//!
//! Layouts and generics differ between builds, so the copies share no Rust but the standard library.
//! A level's build keeps what it would have linked. The baseline's link then
//!
//! 1. finds the objects that all builds share (`split`),
//! 2. links the rest of each build into one object (`seal`), and drops those that repeat a lower one,
//! 3. makes all in them private but the `interface`, and
//! 4. adds the `entries`, which pass each call and each constructor on to the CPU's copy.

mod elf;
mod entries;
mod interface;
mod join;
mod level;
mod seal;
mod split;

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
pub use level::{Level, levels};
use serde::{Deserialize, Serialize};
use split::{Build, Linked};

use super::inputs::{Input, Member};
use super::link_line::LinkLine;
use super::messages::Message;
use super::session::Session;

#[derive(Clone, Serialize, Deserialize)]
pub enum Role {
    /// The program has no copies.
    Only,
    /// A level's build, with the folders of the baseline's.
    Copy { level: Level, target_folder: PathBuf, build_folder: PathBuf },
    /// The baseline's build. The levels are in rising order.
    Join(Vec<Built>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Built {
    pub target: String,
    pub level: Level,
    /// A file that lists the build's products.
    pub list: PathBuf,
}

impl Role {
    /// A test's copies must find the joined programs, and the same folder for their files.
    pub fn variables(&self, own_folder: &Path) -> Vec<(OsString, PathBuf)> {
        let Self::Copy { target_folder, build_folder, .. } = self else { return Vec::new() };
        let moved = |(name, value): (OsString, OsString)| {
            let folder = match name.to_str()? {
                "CARGO_TARGET_TMPDIR" => build_folder,
                text => text.starts_with("CARGO_BIN_EXE_").then_some(target_folder)?,
            };
            Some((name, folder.join(Path::new(&value).strip_prefix(own_folder).ok()?)))
        };
        env::vars_os().filter_map(moved).collect()
    }
}

/// A program, `cdylib` or `staticlib`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Product {
    /// The same in each level's build, and for no other product.
    pub key: String,
    pub name: String,
    pub target: String,
    /// Where a level's build keeps the inputs.
    pub store: PathBuf,
}

/// What a level's build writes in its product's place. Cargo thus tracks it, and says where it is.
#[derive(Serialize, Deserialize)]
struct Receipt {
    key: String,
    is_archive: bool,
    /// Each with whether it is linked whole.
    inputs: Vec<(PathBuf, bool)>,
    /// As `LinkLine::outside` gives them.
    outside: (Vec<Vec<String>>, Vec<String>),
}

impl Product {
    /// Breaks if nothing is to be linked.
    pub fn take_link(
        &self,
        session: &Session,
        line: &mut LinkLine,
        scratch: &Path,
        messages: &mut Vec<Message>,
    ) -> Result<ControlFlow<()>> {
        let places = line.inputs(&session.folder);
        let inputs = places.iter().map(|place| (place.path.clone(), place.is_whole)).collect();
        let outside = line.outside(&session.folder);
        if matches!(session.role, Role::Copy { .. }) {
            return self
                .keep(
                    Receipt { key: self.key.clone(), is_archive: false, inputs, outside },
                    line.output()?,
                )
                .map(ControlFlow::Break);
        }
        let mut builds = vec![Build::read(None, inputs)?];
        builds.extend(self.levels_builds(session, false, messages)?);
        let linked = if line.exports_symbols() { Linked::Library } else { Linked::Program };
        if let Some(joined) = join::all(self, &mut builds, linked, scratch)? {
            for (place, shared) in places.iter().zip(builds.swap_remove(0).into_shared()) {
                shared.map_or(Ok(()), |shared| line.replace(place, &shared, scratch))?;
            }
            let libraries = self.levels_libraries(session, outside, messages)?;
            line.insert_before(&places[0], joined.into_iter().map(OsString::from).chain(libraries));
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn take_archive(
        &self,
        session: &Session,
        path: &Path,
        messages: &mut Vec<Message>,
    ) -> Result<()> {
        let inputs = vec![(path.to_owned(), false)];
        if matches!(session.role, Role::Copy { .. }) {
            return self.keep(
                Receipt {
                    key: self.key.clone(),
                    is_archive: true,
                    inputs,
                    outside: Default::default(),
                },
                path,
            );
        }
        let mut builds = vec![Build::read(None, inputs)?];
        builds.extend(self.levels_builds(session, true, messages)?);
        let scratch = tempfile::tempdir_in(path.parent().unwrap_or(path))?;
        let Some(joined) = join::all(self, &mut builds, Linked::Archive, scratch.path())? else {
            return Ok(());
        };
        let mut members: Vec<Member> = Vec::new();
        for object in joined {
            members.extend(Input::read(&object)?.members);
        }
        members.extend(builds.swap_remove(0).into_shared().flatten().flat_map(|it| it.members));
        Input { is_archive: true, members }.write(path)
    }

    /// The levels' files. If one changes, the product must be joined again.
    pub fn sources(&self, session: &Session) -> Result<Vec<PathBuf>> {
        Ok(self.receipts(session)?.into_iter().map(|(_, path, _)| path).collect())
    }

    fn keep(&self, mut receipt: Receipt, output: &Path) -> Result<()> {
        let folder = self.store.join(if receipt.is_archive { "archive" } else { "link" });
        _ = fs::remove_dir_all(&folder);
        for (index, (path, _)) in receipt.inputs.iter_mut().enumerate() {
            let own = folder.join(index.to_string());
            let kept = own.join(path.file_name().unwrap_or_default());
            let link =
                |()| fs::hard_link(&*path, &kept).or_else(|_| fs::copy(&*path, &kept).map(drop));
            fs::create_dir_all(&own)
                .and_then(link)
                .with_context(|| format!("cannot write {}", kept.display()))?;
            *path = kept;
        }
        _ = fs::remove_file(output);
        fs::write(output, serde_json::to_vec(&receipt)?)
            .with_context(|| format!("cannot write {}", output.display()))
    }

    fn built<'s>(&self, session: &'s Session) -> impl Iterator<Item = &'s Built> {
        let all = if let Role::Join(all) = &session.role { &all[..] } else { &[] };
        all.iter().filter(|built| built.target == self.target)
    }

    fn receipts<'s>(&self, session: &'s Session) -> Result<Vec<(&'s Level, PathBuf, Receipt)>> {
        let mut found = Vec::new();
        for Built { level, list, .. } in self.built(session) {
            let text = fs::read(list).with_context(|| format!("cannot read {}", list.display()))?;
            for path in serde_json::from_slice::<Vec<PathBuf>>(&text)? {
                // A build dependency's library is a real one.
                let read = |file| {
                    serde_json::from_reader::<_, Receipt>(std::io::BufReader::new(file)).ok()
                };
                let receipt =
                    fs::File::open(&path).ok().and_then(read).filter(|it| it.key == self.key);
                found.extend(receipt.map(|receipt| (level, path, receipt)));
            }
        }
        Ok(found)
    }

    /// The arguments for the system's libraries that only a level links.
    fn levels_libraries(
        &self,
        session: &Session,
        (mut known, flags): (Vec<Vec<String>>, Vec<String>),
        messages: &mut Vec<Message>,
    ) -> Result<Vec<OsString>> {
        let count = known.len();
        for (level, _, Receipt { outside, .. }) in self.receipts(session)? {
            let new: Vec<_> = outside.0.into_iter().filter(|it| !known.contains(it)).collect();
            known.extend(new);
            messages.extend(outside.1.iter().filter(|it| !flags.contains(it)).map(|flag| {
                Message::warning(format!(
                    "only the build for {} links with {flag}, so that is left out",
                    level.name
                ))
            }));
        }
        Ok(known.drain(count..).flatten().map(OsString::from).collect())
    }

    fn levels_builds(
        &self,
        session: &Session,
        is_archive: bool,
        messages: &mut Vec<Message>,
    ) -> Result<Vec<Build>> {
        let receipts =
            self.receipts(session)?.into_iter().filter(|it| it.2.is_archive == is_archive);
        let builds =
            receipts.map(|(level, _, receipt)| Build::read(Some(level.clone()), receipt.inputs));
        let builds = builds.collect::<Result<Vec<_>>>()?;
        if builds.is_empty() {
            let text = format!(
                "'{}' is built only for the baseline, because no level's build made it",
                self.name
            );
            messages.push(Message::warning(text));
        }
        Ok(builds)
    }
}
