//! The record that each version of a cloned function leaves in its object file.
//!
//! In [`SECTION`], a record is the version's address (relative to the record, in 32 bits), its
//! size in 32 bits, a format marker, and then the fields as strings that each end in a zero byte.
//! Under the medium and large code models, the address has 64 bits.
//!
//! The clone of a loop has another marker, and the loop's number as a last field. The function that
//! holds the loop has an ordinary record, as the `default` version.
//!
//! In COFF, the address has 64 bits and is absolute, the size is zero, and zeros pad a record to 8 bytes.
//! The sections of the code hold nothing else, so a function ends where the next one starts.

use crate::ir::names;

/// Linkers keep a record exactly as long as they keep its function, and `strip` leaves it.
pub const SECTION: &str = names::CLONE_RECORDS.text;

/// Holds records of the same format for the other functions whose target is above the baseline.
pub const TARGETS_SECTION: &str = names::TARGET_RECORDS.text;

/// Starts the fields of this format. No size can be mistaken for it.
const FORMAT: &[u8; 4] = b"\xfftc\xf1";
const LOOP_FORMAT: &[u8; 4] = b"\xfftc\xf2";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The symbol of the function that this is a version of.
    pub function: String,
    /// Tells apart local functions of one name from different files. Empty for a global one.
    pub unit: String,
    pub architecture: String,
    /// The place of this version in the order that dispatch tries.
    pub position: usize,
    pub target: String,
    /// What the CPU must have, as `Architecture::spell` writes it.
    pub needs: String,
    pub reason: String,
    /// Which of the function's cloned loops this is a version of, from 1, unless it is all of the function.
    pub loop_number: Option<usize>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("section {SECTION} is damaged, or from a newer tailor, at offset {0}")]
pub struct DecodeError(pub usize);

impl Record {
    /// The part of the record that follows the address and size.
    pub fn encode(&self) -> Vec<u8> {
        let position = self.position.to_string();
        let fields = [
            &self.function,
            &self.unit,
            &self.architecture,
            &position,
            &self.target,
            &self.needs,
            &self.reason,
        ];
        let number = self.loop_number.map(|number| number.to_string());
        let fields = fields.into_iter().chain(&number);
        let text = fields.flat_map(|field| field.bytes().filter(|&byte| byte != 0).chain([0]));
        if number.is_some() { LOOP_FORMAT } else { FORMAT }.iter().copied().chain(text).collect()
    }

    /// Every record in a section, with the size of its function.
    pub fn decode_section(section: &[u8]) -> Result<Vec<(Self, u32)>, DecodeError> {
        let (mut rest, mut records) = (section, Vec::new());
        while !rest.is_empty() {
            let offset = section.len() - rest.len();
            records.push(Self::decode(&mut rest).ok_or(DecodeError(offset))?);
        }
        Ok(records)
    }

    /// Every record in a section of a COFF file, with its offset.
    pub fn decode_padded(section: &[u8]) -> Result<Vec<(Self, usize)>, DecodeError> {
        let (mut offset, mut records) = (0, Vec::new());
        while let Some(mut rest) =
            section.get(offset..).filter(|it| it.iter().any(|&byte| byte != 0))
        {
            records.push((Self::decode(&mut rest).ok_or(DecodeError(offset))?.0, offset));
            offset = (section.len() - rest.len()).next_multiple_of(8);
        }
        Ok(records)
    }

    fn decode(rest: &mut &[u8]) -> Option<(Self, u32)> {
        // After a 64-bit address, the place of the marker holds a size, and none is that large.
        let has = |format: &[u8; 4], at: usize| rest.get(at..at + 4) == Some(format);
        let marker = [8, 12].into_iter().find(|&at| has(FORMAT, at) || has(LOOP_FORMAT, at))?;
        let is_loop = has(LOOP_FORMAT, marker);
        let size = u32::from_le_bytes(*rest[marker - 4..].first_chunk()?);
        *rest = &rest[marker + 4..];
        let mut field = || {
            let end = rest.iter().position(|&byte| byte == 0)?;
            let text = String::from_utf8_lossy(&rest[..end]).into_owned();
            *rest = &rest[end + 1..];
            Some(text)
        };
        let record = Self {
            function: field()?,
            unit: field()?,
            architecture: field()?,
            position: field()?.parse().ok()?,
            target: field()?,
            needs: field()?,
            reason: field()?,
            loop_number: if is_loop { Some(field()?.parse().ok()?) } else { None },
        };
        Some((record, size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Objects in this format exist, so these bytes must always read.
    const STORED: &[u8] =
        b"\0\0\0\0\x40\x01\0\0\xfftc\xf1sum\0\0x86-64\x001\0avx2\0avx,avx2\0marked\0";

    #[test]
    fn the_stored_format_reads_and_is_what_is_written() {
        let [(record, size)] = &Record::decode_section(STORED).unwrap()[..] else {
            panic!("one record")
        };
        assert_eq!((record.function.as_str(), record.position, *size), ("sum", 1, 320));
        assert_eq!((record.target.as_str(), record.needs.as_str()), ("avx2", "avx,avx2"));
        assert_eq!(record.encode(), STORED[8..]);
    }

    #[test]
    fn a_loop_has_its_number() {
        let stored = b"\0\0\0\0\x40\0\0\0\xfftc\xf2blur\0\0x86-64\x000\0avx2\0avx2\0why\x0012\0";
        let records = Record::decode_section(&[stored, STORED].concat()).unwrap();
        assert_eq!((records[0].0.loop_number, records[1].0.loop_number), (Some(12), None));
        assert_eq!(records[0].0.encode(), stored[8..]);
    }

    #[test]
    fn addresses_of_both_widths_mix() {
        let records = Record::decode_section(&[b"\0\0\0\0", STORED, STORED].concat()).unwrap();
        assert_eq!(records[0], records[1]);
    }

    #[test]
    fn every_truncation_is_an_error() {
        for end in 1..STORED.len() {
            assert_eq!(Record::decode_section(&STORED[..end]), Err(DecodeError(0)));
        }
    }
}
