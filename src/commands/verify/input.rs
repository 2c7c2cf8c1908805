//! Gives every run the same standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub enum Input {
    /// A terminal, which nobody wants to type into once for each level.
    Empty,
    /// A file, and where its unread part starts.
    File(File, u64),
    /// A pipe. It is read only as far as the runs read it, so it need never end.
    Stream(Arc<Recording>),
}

pub struct Recording {
    file: File,
    /// How much the file holds.
    length: AtomicU64,
    /// Whether the pipe has ended. The run that is furthest holds this while it waits for more.
    has_ended: Mutex<bool>,
    failure: OnceLock<io::Error>,
}

impl Input {
    pub fn ours() -> io::Result<Self> {
        let mut file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
        Ok(if file.is_terminal() {
            Self::Empty
        } else if file.metadata()?.is_file() {
            let start = file.stream_position()?;
            Self::File(file, start)
        } else {
            Self::Stream(Arc::new(Recording {
                file: tempfile::tempfile()?,
                length: AtomicU64::new(0),
                has_ended: Mutex::new(false),
                failure: OnceLock::new(),
            }))
        })
    }

    /// Fails if a run was given less than there was.
    pub fn check(&self) -> io::Result<()> {
        let Self::Stream(recording) = self else { return Ok(()) };
        recording.failure.get().map_or(Ok(()), |error| Err(io::Error::other(error.to_string())))
    }

    /// The input from its start, for one run.
    pub fn replay(&self) -> io::Result<Stdio> {
        match self {
            Self::Empty => Ok(Stdio::null()),
            Self::File(file, start) => {
                let mut file = file.try_clone()?;
                file.seek(SeekFrom::Start(*start))?;
                Ok(file.into())
            }
            Self::Stream(recording) => {
                let ((reader, writer), recording) = (io::pipe()?, Arc::clone(recording));
                std::thread::spawn(move || recording.feed(writer));
                Ok(reader.into())
            }
        }
    }
}

impl Recording {
    fn feed(&self, mut run: impl Write) {
        let (mut buffer, mut position) = (vec![0; 64 << 10], 0);
        loop {
            match self.read_at(&mut buffer, position) {
                Ok(count @ 1..) if run.write_all(&buffer[..count]).is_ok() => {
                    position += count as u64;
                }
                Ok(_) => return,
                Err(error) => return drop(self.failure.set(error)),
            }
        }
    }

    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        let is_recorded = || position < self.length.load(Ordering::Acquire);
        if !is_recorded() {
            let mut has_ended = self.has_ended.lock().unwrap_or_else(PoisonError::into_inner);
            if !is_recorded() && !*has_ended {
                let count = io::stdin().read(buffer).unwrap_or(0);
                *has_ended = count == 0;
                self.file.write_all_at(&buffer[..count], position)?;
                self.length.store(position + count as u64, Ordering::Release);
                return Ok(count);
            }
        }
        // The file may be longer, while another run's thread is adding to it.
        let left = usize::try_from(self.length.load(Ordering::Acquire) - position);
        let count = buffer.len().min(left.unwrap_or(usize::MAX));
        self.file.read_exact_at(&mut buffer[..count], position).map(|()| count)
    }
}
