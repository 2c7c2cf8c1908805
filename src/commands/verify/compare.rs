//! Finds the first thing that every run of a level does differently from every run of the baseline.
//!
//! What differs between two runs at one level, such as a time or an address, is no clone's fault.
//! It is set aside word by word, so a wrong sum still shows on a line that also holds a time.

use std::io;

use memchr::{memchr, memchr_iter, memrchr};
use serde::Serialize;

use super::runner::Sample;
use super::text::{Span, Text, all_equal, shared_start};
use super::tolerance::Tolerance;

/// How much of a long line is shown on each side of a difference.
const CONTEXT: u64 = 40;

/// A longer word must be the same whatever the tolerance.
const MAX_WORD: u64 = 1 << 20;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    pub place: String,
    pub expected: String,
    pub found: String,
}

#[derive(Default)]
pub struct Comparison {
    pub difference: Option<Difference>,
    /// In each channel that varies from run to run, the first place that does.
    pub varying: Vec<String>,
}

pub fn compare(
    baseline: &[Sample],
    level: &[Sample],
    tolerance: Option<Tolerance>,
) -> io::Result<Comparison> {
    let mut comparison = Comparison::default();
    let endings = [baseline, level].map(|runs| steady(runs.iter().map(|run| run.ending)));
    comparison.note("status", endings, |ending| ending.to_string());
    for (index, (name, _)) in baseline[0].channels.iter().enumerate() {
        let sides = [baseline, level]
            .map(|runs| runs.iter().map(|run| run.channels[index].1.as_ref()).collect::<Vec<_>>());
        let written = sides.each_ref().map(|side| steady(side.iter().map(Option::is_some)));
        comparison.note(name, written, |&is| if is { "written" } else { "not written" }.to_owned());
        if written == [Some(true); 2] {
            comparison.texts(
                name,
                sides.map(|side| side.into_iter().flatten().collect()),
                tolerance,
            )?;
        }
    }
    Ok(comparison)
}

/// The one value that all runs give.
fn steady<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    values.next().filter(|first| values.all(|other| other == *first))
}

impl Comparison {
    fn note<T: PartialEq>(&mut self, place: &str, sides: [Option<T>; 2], show: fn(&T) -> String) {
        match sides {
            [Some(expected), Some(found)] if expected == found => {}
            [Some(expected), Some(found)] => {
                let (expected, found) = (show(&expected), show(&found));
                self.difference.get_or_insert(Difference {
                    place: place.to_owned(),
                    expected,
                    found,
                });
            }
            _ => self.varying.push(place.to_owned()),
        }
    }

    fn texts(
        &mut self,
        name: &str,
        sides: [Vec<&Text>; 2],
        tolerance: Option<Tolerance>,
    ) -> io::Result<()> {
        if sides.iter().flatten().all(|text| text.is_same_file(sides[0][0])) {
            return Ok(());
        }
        let mut whole = sides[0][0].span();
        let is_binary = whole.find(|bytes| memchr(0, bytes))? < whole.len();
        let (mut row, tolerance) = (Row::new(sides), tolerance.filter(|_| !is_binary));
        let (mut has_varied, mut number) = (false, 0);
        while let Some(skipped) = row.select_unequal_line()? {
            number += skipped + 1;
            let offset = row.spans[0].start;
            let place = |column: u64| match is_binary {
                true => format!("{name}, byte {}", offset + column),
                false => format!("{name}, line {number}"),
            };
            let is_steady = row.is_steady()?;
            if !is_steady && !std::mem::replace(&mut has_varied, true) {
                self.varying.push(place(0));
            }
            if (is_steady && tolerance.is_none()) || row.differs_in_a_steady_word(tolerance)? {
                let [expected, found] = row.firsts();
                let column = shared_start(&mut [expected, found], |_, _| ())?;
                self.difference.get_or_insert(Difference {
                    place: place(column),
                    expected: excerpt(expected, column, is_binary)?,
                    found: excerpt(found, column, is_binary)?,
                });
                break;
            }
            row.spans.iter_mut().for_each(Span::move_past_end);
        }
        Ok(())
    }
}

/// The same part of each run's text: the rest of it, a line, or a word.
struct Row<'t> {
    spans: Vec<Span<'t>>,
    /// How many of them, at the start, are the baseline's.
    baselines: usize,
}

impl<'t> Row<'t> {
    fn new(sides: [Vec<&'t Text>; 2]) -> Self {
        let [baseline, level] = sides.map(|mut side| {
            side.dedup_by(|a, b| a.is_same_file(b));
            side
        });
        let baselines = baseline.len();
        Self { spans: baseline.into_iter().chain(level).map(Text::span).collect(), baselines }
    }

    /// The first run of each side.
    fn firsts(&mut self) -> [&mut Span<'t>; 2] {
        let (baseline, level) = self.spans.split_at_mut(self.baselines);
        [&mut baseline[0], &mut level[0]]
    }

    /// Whether the runs of each side agree among themselves.
    fn is_steady(&mut self) -> io::Result<bool> {
        let mut spans = Vec::from_iter(&mut self.spans);
        let (baseline, level) = spans.split_at_mut(self.baselines);
        Ok(all_equal(baseline)? && all_equal(level)?)
    }

    /// Skips the whole parts that all runs share, and says whether anything differs after them.
    /// `last_end` finds the last byte that ends a part.
    fn skip_shared(
        &mut self,
        mut last_end: impl FnMut(&[u8]) -> Option<usize>,
    ) -> io::Result<bool> {
        let mut whole = 0;
        let shared = shared_start(&mut Vec::from_iter(&mut self.spans), |offset, bytes| {
            whole = last_end(bytes).map_or(whole, |index| offset + index as u64 + 1);
        })?;
        let differs = self.spans.iter().any(|span| span.len() > shared);
        self.spans.iter_mut().for_each(|span| span.start += whole);
        Ok(differs)
    }

    /// Narrows the row to the next line that is not the same in all runs, and counts those before.
    fn select_unequal_line(&mut self) -> io::Result<Option<usize>> {
        let mut skipped = 0;
        let differs = self.skip_shared(|bytes| {
            skipped += memchr_iter(b'\n', bytes).count();
            memrchr(b'\n', bytes)
        })?;
        for span in &mut self.spans {
            span.end = span.end.min(span.start + span.find(|bytes| memchr(b'\n', bytes))? + 1);
        }
        Ok(differs.then_some(skipped))
    }

    /// The row is a word.
    fn is_within(&mut self, tolerance: Option<Tolerance>) -> io::Result<bool> {
        let [expected, found] = self.firsts();
        let tolerance = tolerance.filter(|_| expected.len().max(found.len()) <= MAX_WORD);
        let Some(tolerance) = tolerance else { return Ok(false) };
        Ok(tolerance.accepts(&expected.read(0, MAX_WORD)?, &found.read(0, MAX_WORD)?))
    }

    /// The row is a line, before and after.
    fn differs_in_a_steady_word(&mut self, tolerance: Option<Tolerance>) -> io::Result<bool> {
        let lines: Vec<_> = self.spans.iter().map(|span| (span.start, span.end)).collect();
        let mut differs = false;
        while !differs && self.skip_shared(|bytes| bytes.iter().rposition(is_gap))? {
            for span in &mut self.spans {
                span.start += span.find(|bytes| bytes.iter().position(|byte| !is_gap(byte)))?;
                span.end = span.start + span.find(|bytes| bytes.iter().position(is_gap))?;
            }
            differs = self.is_steady()?
                && !all_equal(&mut self.firsts())?
                && !self.is_within(tolerance)?;
            for (span, &(_, end)) in self.spans.iter_mut().zip(&lines) {
                (span.start, span.end) = (span.end, end);
            }
        }
        for (span, line) in self.spans.iter_mut().zip(lines) {
            (span.start, span.end) = line;
        }
        Ok(differs)
    }
}

/// Whether a byte stands between words.
fn is_gap(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b';' | 0)
}

fn excerpt(line: &mut Span, column: u64, is_binary: bool) -> io::Result<String> {
    if line.len() == 0 {
        return Ok("(the end)".to_owned());
    }
    if is_binary {
        let bytes = line.read(column, column + 16)?;
        return Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" "));
    }
    let shown = line.read(column.saturating_sub(CONTEXT), column + CONTEXT)?;
    Ok(format!("{:?}", String::from_utf8_lossy(&shown)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::runner::Ending;
    use super::*;

    fn runs(texts: &[&str]) -> Vec<Sample> {
        let sample = |text: &&str| Sample {
            ending: Ending::Status(0),
            channels: vec![("out".to_owned(), Some(Text::copy_of(text.as_bytes()).unwrap()))],
            time: Default::default(),
        };
        texts.iter().map(sample).collect()
    }

    fn place(baseline: &[&str], level: &[&str]) -> Option<String> {
        compare(&runs(baseline), &runs(level), None)
            .unwrap()
            .difference
            .map(|difference| difference.place)
    }

    #[test]
    fn a_wrong_word_shows_beside_one_that_varies() {
        let baseline = ["a\nsum 7 in 0.1 s\n", "a\nsum 7 in 0.2 s\n"];
        assert_eq!(place(&baseline, &["a\nsum 7 in 0.3 s\n"]), None);
        assert_eq!(place(&baseline, &["a\nsum 8 in 0.3 s\n"]).unwrap(), "out, line 2");
    }

    #[test]
    fn words_are_matched_by_number_and_not_by_column() {
        let baseline = ["t 1, sum 70 x", "t 1000,  sum 70 x"];
        assert_eq!(place(&baseline, &["t 22; sum 70 x"]), None);
        for level in ["t 22, sum 7 x", "t 22, sum 700 x", "t 22, sum 70", "t 22, sum 70 x y"] {
            assert!(place(&baseline, &[level]).is_some(), "{level}");
        }
    }

    #[test]
    fn binary_output_differs_at_a_byte() {
        assert_eq!(place(&["\0\nab"], &["\0\nac"]).unwrap(), "out, byte 3");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..Default::default() })]

        #[test]
        fn steady_runs_differ_exactly_when_their_bytes_do(a in "[a \n\0]{0,4}", b in "[a \n\0]{0,4}") {
            prop_assert_eq!(place(&[&a, &a], &[&b, &b]).is_some(), a != b);
        }

        #[test]
        fn what_the_baseline_gave_too_is_never_blamed(a in "[ab \n]{0,8}", b in "[ab \n]{0,8}") {
            prop_assert_eq!(place(&[&a, &b], &[&b]), None);
        }
    }
}
