//! One generated loop, with the functions round it and the inputs that it gets.
//!
//! Every kernel takes the same names: it writes only to `a`, reads `a`, `b` and `c`, and has
//! indices below `n` in `x`, the trip count in `n`, and a scalar in `s`.

mod expressions;
mod forms;
mod shapes;
mod types;

use forms::Form;
use types::{TYPES, Type};

use crate::config::{Arch, Config, Sanitizer};
use crate::rng::Rng;

pub struct Kernel {
    pub number: u32,
    pub shape: &'static str,
    pub is_cpp: bool,
    pub text: Text,
    /// Its row in the harness's table.
    pub row: String,
    /// Whether clang's checksum is the right one. If not, the levels must only agree.
    pub follows_clang: bool,
    /// Whether its pointers are misaligned, so that clang's build may crash too.
    pub misaligned: bool,
}

#[derive(Default)]
pub struct Text {
    /// What a header would hold: both files get it.
    pub shared: String,
    pub home: String,
    /// For another file than the entry's.
    pub away: String,
}

/// The kernel that a symbol or a function's name belongs to.
pub fn number_in(name: &str) -> Option<u32> {
    let (_, rest) = name.split_once("kernel")?;
    rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// A kernel's statements. The loops may run more than once after the set-up.
struct Body {
    setup: String,
    loops: String,
    /// A `u64`.
    result: String,
}

/// A kernel that is being written.
struct Draft<'a> {
    config: &'a Config,
    rng: Rng,
    /// The start of all its symbols. The underscore ends the number in a mangled name.
    name: String,
    form: Form,
    /// The types in `a`, `b` and `c`.
    types: [Type; 3],
    /// The type that `a` and `b` point to, if it is made of several cells.
    aggregate: Option<String>,
    /// The most cells that one trip uses in an array.
    width: u32,
    /// Each array's bytes past a multiple of 64.
    offsets: [u32; 3],
    /// How many cells into `a` the pointer `b` points.
    overlap: Option<i32>,
    restrict: bool,
    /// How many in a hundred of its functions are marked.
    marks: u32,
    constant_trips: Option<u32>,
    /// Whether the inputs hold NaNs, infinities and huge floats.
    extremes: bool,
    /// The loads that an expression may use.
    loads: Vec<(Type, String)>,
    names_made: u32,
    text: Text,
    follows_clang: bool,
    misaligned: bool,
}

impl Kernel {
    /// A kernel depends on no other, so it is the same when it is written out alone.
    pub fn new(config: &Config, seed: u32, number: u32) -> Self {
        let mut draft = Draft::new(config, Rng::new(seed, number), number);
        let (shape, write) = draft.rng.weighted(shapes::SHAPES);
        let body = write(&mut draft);
        draft.wrap(&body);
        Self {
            number,
            shape,
            is_cpp: draft.form.is_cpp(),
            row: draft.row(number),
            follows_clang: draft.follows_clang,
            misaligned: draft.misaligned,
            text: draft.text,
        }
    }
}

impl<'a> Draft<'a> {
    fn new(config: &'a Config, rng: Rng, number: u32) -> Self {
        let mut draft = Self {
            config,
            name: format!("kernel{number}_"),
            form: Form::choose(&rng),
            types: [Type::Bool; 3],
            aggregate: None,
            width: 4,
            offsets: [0; 3],
            overlap: None,
            marks: 25,
            restrict: rng.percent(55),
            constant_trips: rng
                .percent(15)
                .then(|| rng.pick(&[2, 3, 4, 7, 8, 15, 16, 17, 32, 33, 64, 100, 255, 256])),
            extremes: rng.percent(20),
            loads: Vec::new(),
            names_made: 0,
            text: Text::default(),
            follows_clang: true,
            misaligned: false,
            rng,
        };
        let first = draft.any_type();
        let other = || if draft.rng.percent(60) { first } else { draft.any_type() };
        let types = [first, other(), other()];
        draft.set_types(types);
        draft
    }

    fn any_type(&self) -> Type {
        match self.rng.weighted(&TYPES) {
            // Debian's libgcc for RISC-V has no routines for it.
            Type::Float(16) if self.config.arch == Arch::RiscV => Type::Float(32),
            chosen => chosen,
        }
    }

    fn may_be_sloppy(&self) -> bool {
        self.config.sanitizer != Some(Sanitizer::Undefined)
    }

    /// Also chooses all that depends on the types: where the arrays lie, and how they are read.
    fn set_types(&mut self, types: [Type; 3]) {
        let rng = &self.rng;
        self.types = types;
        self.misaligned =
            self.config.arch == Arch::X86_64 && self.may_be_sloppy() && rng.percent(10);
        self.offsets = types.map(|cell| match self.misaligned {
            true => rng.below(32) * 2 + 1,
            false => rng.below(64) / cell.size() * cell.size(),
        });
        self.overlap = (!self.restrict && types[0] == types[1] && rng.percent(60))
            .then(|| rng.pick(&[-17, -8, -4, -3, -1, 0, 1, 2, 5, 8, 16]));
        self.loads = vec![(types[1], "b[i]".into()), (types[2], "c[i]".into())];
        let unusual = [
            (0, "a[i]"),
            (0, "a[i]"),
            (1, "b[i + 1]"),
            (1, "b[x[i]]"),
            (1, "b[2 * i]"),
            (2, "c[x[i]]"),
            (2, "c[3 * i + 1]"),
            (2, "c[n - 1 - i]"),
        ];
        if rng.percent(55) {
            let (array, load) = rng.pick(&unusual);
            self.loads.push((types[array], load.into()));
        }
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names_made += 1;
        format!("{stem}{}", self.names_made)
    }

    fn row(&self, number: u32) -> String {
        let [a, b, c] = [0, 1, 2].map(|array| {
            let kind = match self.types[array] {
                Type::Float(_) => "FLOAT",
                Type::Bool => "BOOLEAN",
                _ => "INTEGER",
            };
            format!("{{{kind}, {}, {}}}", self.types[array].size(), self.offsets[array])
        });
        let rng = &self.rng;
        let varied = [
            rng.below(4),
            4 + rng.below(28),
            rng.pick(&[16, 32, 64, 128]),
            33 + rng.below(64),
            257 + rng.below(64),
        ];
        let trips = varied.map(|count| self.constant_trips.unwrap_or(count).to_string()).join(", ");
        format!(
            "{{{number}, {}entry, {a}, {b}, {c}, {}, {}, {}, {}, {{{trips}}}}}",
            self.name,
            self.width,
            u8::from(self.overlap.is_some()),
            self.overlap.unwrap_or(0),
            u8::from(self.extremes),
        )
    }
}
