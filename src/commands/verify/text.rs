//! What a run wrote. It may be larger than memory, so it stays in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::rc::Rc;

/// How much of a text is in memory at once. The unit tests cross its edge all the time.
const WINDOW: usize = if cfg!(test) { 3 } else { 64 << 10 };

#[derive(Clone)]
pub struct Text {
    file: Rc<File>,
    length: u64,
}

impl Text {
    /// What the file holds now, even if a process that was left behind goes on writing.
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { length: file.metadata()?.len(), file: Rc::new(file) })
    }

    pub fn copy_of(mut source: impl Read) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut source, &mut file)?;
        Self::new(file)
    }

    pub fn copy_to(&self, target: &mut impl Write) -> io::Result<()> {
        (&*self.file).rewind()?;
        io::copy(&mut (&*self.file).take(self.length), target).map(drop)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.file, &other.file)
    }

    pub fn equals(&self, other: &Self) -> io::Result<bool> {
        Ok(self.length == other.length && all_equal(&mut [&mut self.span(), &mut other.span()])?)
    }

    pub fn span(&self) -> Span<'_> {
        Span { text: self, start: 0, end: self.length, window: Vec::new(), window_start: 0 }
    }
}

/// A part of a text. Its ends can be moved freely.
pub struct Span<'t> {
    text: &'t Text,
    pub start: u64,
    pub end: u64,
    window: Vec<u8>,
    window_start: u64,
}

impl Span<'_> {
    pub fn len(&self) -> u64 {
        self.end - self.start
    }

    /// Makes it all of the text that lies after its end.
    pub fn move_past_end(&mut self) {
        (self.start, self.end) = (self.end, self.text.length);
    }

    /// Some of the bytes from an offset on. There are none only at the end.
    pub fn at(&mut self, offset: u64) -> io::Result<&[u8]> {
        let at = self.start + offset;
        if at >= self.end {
            return Ok(&[]);
        }
        if !(self.window_start..self.window_start + self.window.len() as u64).contains(&at) {
            self.window.resize(at_most(WINDOW, self.text.length - at), 0);
            self.text.file.read_exact_at(&mut self.window, at)?;
            self.window_start = at;
        }
        let bytes = &self.window[at_most(WINDOW, at - self.window_start)..];
        Ok(&bytes[..at_most(bytes.len(), self.end - at)])
    }

    /// The offset at which `find` first succeeds, or else the length.
    pub fn find(&mut self, find: impl Fn(&[u8]) -> Option<usize>) -> io::Result<u64> {
        let mut offset = 0;
        while let bytes @ [_, ..] = self.at(offset)? {
            match find(bytes) {
                Some(index) => return Ok(offset + index as u64),
                None => offset += bytes.len() as u64,
            }
        }
        Ok(offset)
    }

    /// The bytes between two offsets, which must be close.
    pub fn read(&mut self, from: u64, to: u64) -> io::Result<Vec<u8>> {
        (from..to.min(self.len())).map(|offset| Ok(self.at(offset)?[0])).collect()
    }
}

fn at_most(limit: usize, count: u64) -> usize {
    usize::try_from(count).map_or(limit, |count| count.min(limit))
}

/// The length of the start that all spans share. `see` is shown its pieces, with their offsets.
pub fn shared_start(spans: &mut [&mut Span], mut see: impl FnMut(u64, &[u8])) -> io::Result<u64> {
    let Some((first, others)) = spans.split_first_mut() else { return Ok(0) };
    let mut offset = 0;
    loop {
        let mut shared = first.at(offset)?;
        for other in others.iter_mut() {
            let bytes = other.at(offset)?;
            shared = &shared[..shared.len().min(bytes.len())];
            if !bytes.starts_with(shared) {
                shared = &shared[..shared.iter().zip(bytes).take_while(|(a, b)| a == b).count()];
            }
        }
        if shared.is_empty() {
            return Ok(offset);
        }
        see(offset, shared);
        offset += shared.len() as u64;
    }
}

pub fn all_equal(spans: &mut [&mut Span]) -> io::Result<bool> {
    let length = spans.first().map_or(0, |span| span.len());
    Ok(spans.iter().all(|span| span.len() == length) && shared_start(spans, |_, _| ())? == length)
}
