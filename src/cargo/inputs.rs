//! The objects and archives that go into a link, in memory.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use ar_archive_writer::{
    ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream,
};
use object::read::archive::ArchiveFile;

pub struct Member {
    pub name: String,
    pub data: Vec<u8>,
}

impl Member {
    pub fn is_bitcode(&self) -> bool {
        self.data.starts_with(b"BC\xc0\xde")
    }

    /// Whether it has code or data, as an `rlib`'s metadata has not.
    pub fn is_object(&self) -> bool {
        self.data.starts_with(b"\x7fELF") && !self.name.ends_with(".rmeta")
    }

    pub fn is_rusts(&self) -> bool {
        self.name.ends_with(".rcgu.o") || self.name == "symbols.o"
    }
}

/// An archive, or an object as its own only member.
pub struct Input {
    pub is_archive: bool,
    pub members: Vec<Member>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(path: &Path) -> Result<Self> {
        let data = fs::read(path)?;
        if !data.starts_with(b"!<arch>\n") && !data.starts_with(b"!<thin>\n") {
            let name = path.file_name().unwrap_or_default().display().to_string();
            return Ok(Self { is_archive: false, members: vec![Member { name, data }] });
        }
        let mut members = Vec::new();
        for member in ArchiveFile::parse(&*data)?.members() {
            let member = member?;
            let name = String::from_utf8_lossy(member.name()).into_owned();
            let data = match member.is_thin() {
                true => fs::read(path.with_file_name(&name))?,
                false => member.data(&*data)?.to_vec(),
            };
            members.push(Member { name, data });
        }
        Ok(Self { is_archive: true, members })
    }

    pub fn has_bitcode(&self) -> bool {
        self.members.iter().any(Member::is_bitcode)
    }

    /// Makes a new file, since an old one may be a hard link into a cache.
    pub fn write(&self, path: &Path) -> Result<()> {
        let write = || {
            _ = fs::remove_file(path);
            if !self.is_archive {
                return fs::write(path, &self.members[0].data);
            }

            let members: Vec<_> = self.members.iter().map(new_member).collect();
            let mut bytes = Cursor::new(Vec::new());
            write_archive_to_stream(&mut bytes, &members, ArchiveKind::Gnu, false, None)?;
            fs::write(path, bytes.into_inner())
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}

fn new_member(member: &Member) -> NewArchiveMember<'_> {
    NewArchiveMember::new(&member.data[..], &DEFAULT_OBJECT_READER, member.name.clone())
}
