//! Adds up a build's notes. Every file that includes a header notes the same of it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;
use tailor_model::journal::{Note, Place};
use tailor_model::symbols;

#[derive(Serialize)]
pub struct Summary {
    /// How many source files were compiled.
    pub files: usize,
    /// Of all clones together.
    pub bytes: u64,
    /// The largest first.
    pub cloned: Vec<Cloned>,
    /// The most promising first.
    pub missed: Vec<Missed>,
    /// Those that most files reach come first.
    pub feature_tests: Vec<Test>,
    pub native: Vec<Native>,
}

#[derive(Serialize)]
pub struct Cloned {
    pub function: String,
    pub file: String,
    pub bytes: u64,
}

#[derive(Serialize)]
pub struct Missed {
    pub file: String,
    pub line: u32,
    pub function: String,
    pub reason: String,
    pub cure: String,
    /// About how many instructions the loop runs each time.
    pub work: u64,
}

#[derive(Serialize)]
pub struct Test {
    pub file: String,
    pub line: u32,
    pub macros: Vec<String>,
    pub level: String,
    /// How many compiles reached it.
    pub compiles: usize,
}

#[derive(Serialize)]
pub struct Native {
    pub file: String,
    pub flag: String,
}

impl Summary {
    /// Paths within `folder` are given from there.
    pub fn of(notes: Vec<Note>, folder: &Path) -> Self {
        let short = |path: &str| {
            Path::new(path)
                .strip_prefix(folder)
                .map_or(path.to_owned(), |it| it.display().to_string())
        };
        let mut sources = BTreeMap::new();
        let (mut seen, mut in_objects, mut cloned) =
            (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
        let (mut missed, mut tests) =
            (BTreeMap::new(), BTreeMap::<Place, (_, BTreeMap<_, usize>)>::new());
        for note in notes {
            match note {
                Note::Compiled { source, output, native } => {
                    _ = sources.insert(source, (output, native))
                }
                Note::Cloned { output, is_object, symbol, key, bytes } => {
                    // A program holds its objects' clones again, but two programs have one each.
                    let key = (symbol.clone(), key);
                    if !in_objects.contains(&key) && seen.insert((key.clone(), output.clone())) {
                        in_objects.extend(is_object.then_some(key));
                        *cloned.entry((symbol, output)).or_default() += bytes;
                    }
                }
                Note::Missed { place, function, cause, cure, work } => {
                    let (file, line) = (short(&place.file), place.line);
                    missed.entry(place).or_insert(Missed {
                        file,
                        line,
                        function,
                        reason: cause,
                        cure,
                        work,
                    });
                }
                Note::Tested { place, name, level } => {
                    *tests
                        .entry(place)
                        .or_insert((level, BTreeMap::new()))
                        .1
                        .entry(name)
                        .or_default() += 1;
                }
            }
        }
        // A configure step deletes its probes, and some builds delete everything.
        let exists = |path: &str| Path::new(path).exists();
        if sources.keys().any(|source| exists(source)) {
            sources.retain(|source, (output, _)| exists(source) || exists(output));
            tests.retain(|place, _| exists(&place.file));
        }
        let function = |((symbol, output), bytes): ((String, String), u64)| Cloned {
            function: symbols::signature(&symbol),
            file: short(&output),
            bytes,
        };
        let test = |(place, (level, names)): (Place, (String, BTreeMap<String, usize>))| Test {
            file: short(&place.file),
            line: place.line,
            compiles: names.values().copied().max().unwrap_or(0),
            macros: names.into_keys().collect(),
            level,
        };
        let native = |(source, (_, flag)): (&String, &(String, Option<String>))| {
            Some(Native { file: short(source), flag: flag.clone()? })
        };
        let mut summary = Self {
            files: sources.len(),
            bytes: cloned.values().sum(),
            cloned: cloned.into_iter().map(function).collect(),
            missed: missed.into_values().collect(),
            feature_tests: tests.into_iter().map(test).collect(),
            native: sources.iter().filter_map(native).collect(),
        };
        summary.cloned.sort_by_key(|it| Reverse(it.bytes));
        summary.missed.sort_by_key(|it| Reverse(it.work));
        summary.feature_tests.sort_by_key(|it| Reverse(it.compiles));
        summary
    }
}
