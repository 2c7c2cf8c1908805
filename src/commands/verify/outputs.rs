//! The files that a command is said to write. Each run finds them as the first run did.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::text::Text;

pub struct Outputs(Vec<Output>);

struct Output {
    path: PathBuf,
    /// What was there before the first run. The command may read it, as well as write it.
    original: Option<Original>,
}

struct Original {
    contents: Text,
    modified: SystemTime,
    permissions: Permissions,
}

impl Outputs {
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let output = |path: &PathBuf| {
            let original =
                original(path).with_context(|| format!("cannot compare {}", path.display()))?;
            Ok(Output { path: path.clone(), original })
        };
        paths.iter().map(output).collect::<Result<_>>().map(Self)
    }

    pub fn reset(&self) -> Result<()> {
        self.0.iter().filter(|output| output.is_written() || !output.path.exists()).try_for_each(
            |output| {
                output.reset().with_context(|| format!("cannot reset {}", output.path.display()))
            },
        )
    }

    /// Each file's name, and its contents if the last run wrote it.
    pub fn collect(&self) -> Result<Vec<(String, Option<Text>)>> {
        let read = |output: &Output| {
            let name = output.path.display().to_string();
            let contents =
                output.is_written().then(|| Text::copy_of(File::open(&output.path)?)).transpose();
            Ok((format!("file {name}"), contents.with_context(|| format!("cannot copy {name}"))?))
        };
        self.0.iter().map(read).collect()
    }

    /// A file that no run writes would compare equal, and prove nothing.
    pub fn ensure_written(&self) -> Result<()> {
        self.0.iter().try_for_each(|output| {
            ensure!(output.is_written(), "the command did not write {}", output.path.display());
            Ok(())
        })
    }
}

impl Output {
    fn is_written(&self) -> bool {
        let before = self.original.as_ref().map(|original| original.modified);
        let Ok(now) = fs::metadata(&self.path).and_then(|file| file.modified()) else {
            return false;
        };
        // A clock may be too coarse to tell two writes apart.
        let is_changed = |original: &Original| {
            let now = File::open(&self.path).and_then(Text::new);
            now.and_then(|now| now.equals(&original.contents)).is_ok_and(|is_same| !is_same)
        };
        Some(now) != before || self.original.as_ref().is_some_and(is_changed)
    }

    fn reset(&self) -> io::Result<()> {
        let Some(original) = &self.original else {
            return if self.path.exists() { fs::remove_file(&self.path) } else { Ok(()) };
        };
        let mut file = File::create(&self.path)?;
        original.contents.copy_to(&mut file)?;
        file.set_permissions(original.permissions.clone())?;
        file.set_modified(original.modified)
    }
}

fn original(path: &Path) -> Result<Option<Original>> {
    let found = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        found => found?,
    };
    ensure!(found.is_file(), "it is not a regular file");
    let (modified, permissions) = (found.modified()?, found.permissions());
    Ok(Some(Original { contents: Text::copy_of(File::open(path)?)?, modified, permissions }))
}
