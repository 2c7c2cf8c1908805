//! The command line that an object records. Clang's own holds the path of the user's cache, and
//! none of tailor's flags, so the one that the user gave takes its place.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use super::scan::Argument;
use super::{Invocation, Name};

/// The start of each pair of flags, and the option of the front end that takes the line.
const RECORDS: [(&str, &str); 2] = [("-g", "-dwarf-debug-flags"), ("-f", "-record-command-line")];

pub fn rewrite(invocation: &mut Invocation, name: &Name, given: &[Argument]) {
    for (start, option) in RECORDS {
        let asks = |argument: &Argument| match argument.flag()?.strip_prefix(start)? {
            "record-command-line" | "record-gcc-switches" => Some(true),
            "no-record-command-line" | "no-record-gcc-switches" => Some(false),
            _ => None,
        };
        if invocation.arguments.iter().rev().find_map(asks) == Some(true) {
            invocation.arguments.retain(|argument| asks(argument).is_none());
            invocation.add_to_front_end([option.into(), line(name, given)]);
        }
    }
}

/// Spaces and backslashes are escaped, as clang does it.
fn line(name: &Name, given: &[Argument]) -> OsString {
    let mut line = name.as_str().as_bytes().to_vec();
    for word in given.iter().flat_map(Argument::words) {
        line.push(b' ');
        for &byte in word.as_bytes() {
            line.extend(matches!(byte, b' ' | b'\\').then_some(b'\\'));
            line.push(byte);
        }
    }
    OsString::from_vec(line)
}
