//! Gives every run the same standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::os::fd::AsFd;
use std::process::Stdio;
use std::sync::{Arc, Mutex, OnceLock};

pub enum Input {
    /// A terminal, which nobody wants to type into once for each level.
    Empty,
    /// A file, and where its unread part starts.
    File(File, u64),
    /// A pipe. It is read only as far as the runs read it, so it need never end.
    Stream(Arc<Recording>),
}

#[derive(Default)]
pub struct Recording {
    chunks: Mutex<Vec<Chunk>>,
}

/// Filled by the first run that gets this far. An empty one is the end.
type Chunk = Arc<OnceLock<Vec<u8>>>;

impl Input {
    pub fn ours() -> io::Result<Self> {
        let mut file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
        Ok(if file.is_terminal() {
            Self::Empty
        } else if file.metadata()?.is_file() {
            let start = file.stream_position()?;
            Self::File(file, start)
        } else {
            Self::Stream(Arc::default())
        })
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
        for chunk in (0..).map_while(|index| self.chunk(index)) {
            let bytes = chunk.get_or_init(|| {
                let mut bytes = vec![0; 64 << 10];
                let length = io::stdin().read(&mut bytes).unwrap_or(0);
                bytes[..length].to_vec()
            });
            if bytes.is_empty() || run.write_all(bytes).is_err() {
                break;
            }
        }
    }

    fn chunk(&self, index: usize) -> Option<Chunk> {
        let mut chunks = self.chunks.lock().ok()?;
        if index == chunks.len() {
            chunks.push(Chunk::default());
        }
        chunks.get(index).cloned()
    }
}
