//! Finds the compiled files in folders, wheels and other zip files.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::records::is_compiled;

/// What a zip file may unpack to. The largest wheels reach a third of that.
const MAX_UNPACKED: u64 = 12 << 30;

/// Past this size, it may also be only so many times its own. Real code packs to a tenth at best.
const ALWAYS_ALLOWED: u64 = 256 << 20;
const MAX_RATIO: u64 = 100;

const MAX_NESTING: usize = 3;

/// Enough to tell what a file is.
const HEAD: u64 = 1024;

/// Is given each file's path, which may lead into a zip file, and its contents.
pub type Visit<'a> = dyn FnMut(&Path, Result<Vec<u8>>) -> Result<()> + 'a;

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

fn head(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.take(HEAD).read_to_end(&mut head).map(|_| head)
}

/// Whether a path stands for any number of files.
pub fn is_collection(path: &Path) -> bool {
    let starts_as_zip =
        || File::open(path).and_then(|mut it| head(&mut it)).is_ok_and(|it| is_zip(&it));
    path.is_dir() || is_named_as_zip(path) || (path.is_file() && starts_as_zip())
}

fn is_named_as_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| ["whl", "zip"].iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// A file that the user has named is visited whatever it holds.
pub fn walk(path: &Path, visit: &mut Visit) -> Result<()> {
    if path.is_dir() {
        return folder(path, visit);
    }
    if !is_collection(path) {
        return visit(path, fs::read(path).map_err(Into::into));
    }
    let size = fs::metadata(path).map_or(0, |found| found.len());
    let mut room = size.saturating_mul(MAX_RATIO).clamp(ALWAYS_ALLOWED, MAX_UNPACKED);
    match File::open(path) {
        Ok(file) => unpack(path, io::BufReader::new(file), &mut room, 0, visit),
        Err(error) => visit(path, Err(error.into())),
    }
}

/// Links are left out, since they most often name a library again.
fn folder(path: &Path, visit: &mut Visit) -> Result<()> {
    for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let start = File::open(entry.path()).and_then(|mut file| head(&mut file));
                if start.map_or(true, |it| is_compiled(&it) || is_zip(&it))
                    || is_named_as_zip(entry.path())
                {
                    walk(entry.path(), visit)?;
                }
            }
            Ok(_) => {}
            Err(error) => {
                let at = error.path().unwrap_or(path).to_owned();
                visit(&at, Err(io::Error::from(error).into()))?;
            }
        }
    }
    Ok(())
}

/// `room` is what may still be unpacked.
fn unpack(
    path: &Path,
    source: impl Read + Seek,
    room: &mut u64,
    depth: usize,
    visit: &mut Visit,
) -> Result<()> {
    let mut archive = match open(source, room, depth) {
        Ok(archive) => archive,
        Err(error) => return visit(path, Err(error)),
    };
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).unwrap_or_default();
        let inner = path.join(name.trim_start_matches('/').replace(char::is_control, "?"));
        match entry(&mut archive, index)
            .context("the zip file is damaged here, or packed in an unknown way")
        {
            Ok(None) => {}
            Ok(Some(data)) if is_zip(&data) => {
                unpack(&inner, Cursor::new(data), room, depth + 1, visit)?
            }
            Ok(Some(data)) => visit(&inner, Ok(data))?,
            Err(error) => return visit(&inner, Err(error)),
        }
    }
    Ok(())
}

fn open<R: Read + Seek>(source: R, room: &mut u64, depth: usize) -> Result<ZipArchive<R>> {
    ensure!(depth < MAX_NESTING, "zip files are nested more than {MAX_NESTING} deep");
    let mut archive = ZipArchive::new(source).context("the zip file is truncated or damaged")?;
    let mut total = 0_u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).context("the zip file is truncated or damaged")?;
        total = total.saturating_add(entry.size());
    }
    *room = room.checked_sub(total).with_context(|| {
        format!(
            "the zip file would unpack to {} MiB; the limit is {MAX_RATIO} times its size, but at least {} MiB and at most {} GiB",
            total >> 20,
            ALWAYS_ALLOWED >> 20,
            MAX_UNPACKED >> 30
        )
    })?;
    Ok(archive)
}

/// An entry's contents, if it is compiled code or another zip file.
fn entry(archive: &mut ZipArchive<impl Read + Seek>, index: usize) -> Result<Option<Vec<u8>>> {
    let mut entry = archive.by_index(index)?;
    let (size, mut data) = (entry.size(), head(&mut entry)?);
    if !is_compiled(&data) && !is_zip(&data) {
        return Ok(None);
    }
    entry.take(size.saturating_add(1).saturating_sub(data.len() as u64)).read_to_end(&mut data)?;
    ensure!(data.len() as u64 == size, "its size is not the one that is listed");
    Ok(Some(data))
}
