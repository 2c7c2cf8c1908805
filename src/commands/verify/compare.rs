//! Finds the first thing that every run of a level does differently from every run of the baseline.
//!
//! What differs between two runs at one level, such as a time or an address, is no clone's fault.
//! It is set aside word by word, so a wrong sum still shows on a line that also holds a time.

use serde::Serialize;

use super::runner::Sample;

/// How much of a long line is shown on each side of a difference.
const CONTEXT: usize = 40;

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

pub fn compare(baseline: &[Sample], level: &[Sample]) -> Comparison {
    let mut comparison = Comparison::default();
    let endings = [baseline, level].map(|runs| steady(runs.iter().map(|run| run.ending)));
    comparison.note("status", endings, |ending| ending.to_string());
    for (index, (name, _)) in baseline[0].channels.iter().enumerate() {
        let sides = [baseline, level].map(|runs| {
            runs.iter().map(|run| run.channels[index].1.as_deref()).collect::<Vec<_>>()
        });
        let written = sides.each_ref().map(|side| steady(side.iter().map(Option::is_some)));
        comparison.note(name, written, |&is| if is { "written" } else { "not written" }.to_owned());
        if written == [Some(true); 2] {
            comparison.texts(name, sides.map(|side| side.into_iter().flatten().collect()));
        }
    }
    comparison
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

    fn texts(&mut self, name: &str, sides: [Vec<&[u8]>; 2]) {
        if steady(sides.iter().flatten()).is_some() {
            return;
        }
        let is_binary = sides[0][0].contains(&0);
        let mut lines = sides.map(|side| {
            let lines = side.into_iter().map(|text| text.split_inclusive(|&byte| byte == b'\n'));
            lines.collect::<Vec<_>>()
        });
        let (mut has_varied, mut offset) = (false, 0);
        for number in 1.. {
            let row: [Vec<&[u8]>; 2] = lines
                .each_mut()
                .map(|side| side.iter_mut().map(|text| text.next().unwrap_or_default()).collect());
            if row.iter().flatten().all(|line| line.is_empty()) {
                break;
            }
            let place = |column: usize| match is_binary {
                true => format!("{name}, byte {}", offset + column),
                false => format!("{name}, line {number}"),
            };
            let differs = match row.each_ref().map(steady) {
                [Some(expected), Some(found)] => expected != found,
                _ => {
                    if !std::mem::replace(&mut has_varied, true) {
                        self.varying.push(place(0));
                    }
                    differs_in_a_steady_word(&row)
                }
            };
            let (expected, found) = (row[0][0], row[1][0]);
            if differs {
                let column = expected.iter().zip(found).take_while(|(a, b)| a == b).count();
                let [expected, found] =
                    [expected, found].map(|line| excerpt(line, column, is_binary));
                self.difference.get_or_insert(Difference { place: place(column), expected, found });
                break;
            }
            offset += expected.len();
        }
    }
}

fn differs_in_a_steady_word(row: &[Vec<&[u8]>; 2]) -> bool {
    let words = row.each_ref().map(|side| side.iter().map(|line| words(line)).collect::<Vec<_>>());
    let most = words.iter().flatten().map(Vec::len).max().unwrap_or(0);
    (0..most).any(|index| {
        let sides = words.each_ref().map(|side| steady(side.iter().map(|line| line.get(index))));
        matches!(sides, [Some(expected), Some(found)] if expected != found)
    })
}

fn words(line: &[u8]) -> Vec<&[u8]> {
    let parts = line.split(|byte| byte.is_ascii_whitespace() || b",;\0".contains(byte));
    parts.filter(|word| !word.is_empty()).collect()
}

fn excerpt(line: &[u8], column: usize, is_binary: bool) -> String {
    if line.is_empty() {
        return "(the end)".to_owned();
    }
    if is_binary {
        let bytes: Vec<_> =
            line[column..].iter().take(16).map(|byte| format!("{byte:02x}")).collect();
        return bytes.join(" ");
    }
    let shown = &line[column.saturating_sub(CONTEXT)..line.len().min(column + CONTEXT)];
    format!("{:?}", String::from_utf8_lossy(shown))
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
            channels: vec![("out".to_owned(), Some(text.as_bytes().to_vec()))],
            time: Default::default(),
        };
        texts.iter().map(sample).collect()
    }

    fn place(baseline: &[&str], level: &[&str]) -> Option<String> {
        compare(&runs(baseline), &runs(level)).difference.map(|difference| difference.place)
    }

    #[test]
    fn a_wrong_word_shows_beside_one_that_varies() {
        let baseline = ["a\nsum 7 in 0.1 s\n", "a\nsum 7 in 0.2 s\n"];
        assert_eq!(place(&baseline, &["a\nsum 7 in 0.3 s\n"]), None);
        assert_eq!(place(&baseline, &["a\nsum 8 in 0.3 s\n"]).unwrap(), "out, line 2");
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
