//! Each name has a function that is never inlined, such as `tailor_ops::cpu::x86::avx2`. tailor's passes
//! know those by their paths, and replace each call by a query of their own.

/// Whether the CPU has a feature, or all of a level.
///
/// A name is Rust's for a feature of x86 or AArch64, as in `#[target_feature]`, or one of
/// tailor's levels, such as `x86-64-v3`. That of another architecture gives `false`, and an unknown one does not compile.
///
/// `cargo tailor` answers at compile time in each clone whose target decides the question. Elsewhere the CPU is
/// asked once. The variable `TAILOR_CPU` caps the answer, as it does tailor's dispatch. Without both tailor and the
/// feature `std`, it is ignored, and on AArch64 only the features of the build's target are found.
///
/// ```
/// use tailor_ops::supports;
///
/// assert!(supports!("avx2") || !supports!("x86-64-v3"));
/// assert!(!(supports!("sse2") && supports!("neon")));
/// ```
///
/// ```compile_fail
/// tailor_ops::supports!("avx3");
/// ```
#[macro_export]
macro_rules! supports {
    ($name:literal $(,)?) => {
        (const { $crate::__query($name) })()
    };
}

/// Defines an architecture's `TABLE`. Each row lists the earlier ones that it implies, and a feature says
/// how it is found. A group is only its members, and the first is what every CPU has.
macro_rules! table {
    (
        $is_ours:meta;
        features { $($feature:ident $name:literal [$($implied:ident)*] $probe:expr;)* }
        groups { $($group:ident $group_name:literal [$($member:ident)*];)* }
    ) => {
        table!(@rows $is_ours; $($feature $name false [$($implied)*])* $($group $group_name true [$($member)*])*);

        #[cfg($is_ours)]
        const PROBES: &[fn() -> bool] = &[$(|| $probe),*];
        #[cfg(not($is_ours))]
        const PROBES: &[fn() -> bool] = &[];
    };
    (@rows $is_ours:meta; $($function:ident $name:literal $is_group:literal [$($implied:ident)*])*) => {
        #[allow(non_camel_case_types)]
        enum Row {
            $($function,)*
        }

        pub const TABLE: &[super::Feature] = &[$(super::Feature {
            name: $name,
            is_group: $is_group,
            implies: 0 $(| 1 << Row::$implied as u32)*,
            query: if cfg!($is_ours) { Some($function) } else { None },
        },)*];

        $(#[inline(never)]
        pub extern "C" fn $function() -> bool {
            static ANSWER: super::Answer = super::Answer::new();
            ANSWER.get(TABLE, PROBES, Row::$function as usize)
        })*
    };
}

mod aarch64;
mod x86;

use core::sync::atomic::{AtomicU8, Ordering};

pub type Query = extern "C" fn() -> bool;

pub struct Feature {
    name: &'static str,
    /// A level, or another name for a feature.
    is_group: bool,
    /// A bit for each of some earlier rows.
    implies: u128,
    /// None on another architecture.
    query: Option<Query>,
}

extern "C" fn never() -> bool {
    false
}

/// # Panics
///
/// If no architecture has the name, which is an error at compile time.
#[must_use]
pub const fn query(name: &str) -> Query {
    match (find(x86::TABLE, name), find(aarch64::TABLE, name)) {
        (Some(Feature { query: Some(query), .. }), _)
        | (_, Some(Feature { query: Some(query), .. })) => *query,
        (None, None) => panic!("`supports!` knows no feature or level of this name"),
        _ => never,
    }
}

const fn find(mut table: &'static [Feature], name: &str) -> Option<&'static Feature> {
    while let [first, rest @ ..] = table {
        if is_same(first.name.as_bytes(), name.as_bytes()) {
            return Some(first);
        }
        table = rest;
    }
    None
}

const fn is_same(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a == *b && is_same(left, right),
        _ => left.is_empty() && right.is_empty(),
    }
}

/// A set of rows with all that they imply.
fn closed(table: &[Feature], rows: u128) -> u128 {
    let widen = |rows: u128, (row, feature): (usize, &Feature)| match rows >> row & 1 {
        1 => rows | feature.implies,
        _ => rows,
    };
    table.iter().enumerate().rev().fold(rows, widen)
}

/// The rows that `TAILOR_CPU` leaves visible.
#[cfg(feature = "std")]
fn visible(table: &[Feature]) -> u128 {
    let cap = std::env::var_os("TAILOR_CPU").filter(|cap| !cap.is_empty());
    let Some(cap) = cap else { return u128::MAX };
    let cap = cap.to_string_lossy();
    let row = |name| table.iter().position(|feature| feature.name == name);
    let baseline = table.iter().position(|feature| feature.is_group);
    closed(
        table,
        cap.split('+').filter_map(row).chain(baseline).fold(0, |rows, row| rows | 1 << row),
    )
}

#[cfg(not(feature = "std"))]
fn visible(_: &[Feature]) -> u128 {
    u128::MAX
}

struct Answer(AtomicU8);

impl Answer {
    const UNKNOWN: u8 = 2;

    const fn new() -> Self {
        Self(AtomicU8::new(Self::UNKNOWN))
    }

    #[inline]
    fn get(&self, table: &[Feature], probes: &[fn() -> bool], row: usize) -> bool {
        match self.0.load(Ordering::Relaxed) {
            Self::UNKNOWN => self.find(table, probes, row),
            known => known == 1,
        }
    }

    #[cold]
    #[inline(never)]
    fn find(&self, table: &[Feature], probes: &[fn() -> bool], row: usize) -> bool {
        let (needed, visible) = (closed(table, 1 << row), visible(table));
        let is_met = |row: usize| table[row].is_group || (visible >> row & 1 == 1 && probes[row]());
        let answer = (0..table.len()).filter(|row| needed >> row & 1 == 1).all(is_met);
        self.0.store(answer.into(), Ordering::Relaxed);
        answer
    }
}
