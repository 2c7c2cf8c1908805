//! The kinds of loop. A new kind is one function, and one line in `SHAPES`.

use super::types::Type::{self, Bool, Float, Signed, Unsigned};
use super::{Body, Draft};

type Shape = (&'static str, fn(&mut Draft) -> Body);

/// Each kind, and how often it is chosen.
pub(super) const SHAPES: &[(u32, Shape)] = &[
    (16, ("map", map)),
    (9, ("conditional store", conditional_store)),
    (5, ("interleaved stores", interleaved)),
    (4, ("scatter", scatter)),
    (14, ("reduction", reduction)),
    (5, ("dot product", dot_product)),
    (3, ("search", search)),
    (5, ("omp simd sum", simd_sum)),
    (3, ("fmin or fmax", float_extreme)),
    (6, ("early exit", early_exit)),
    (6, ("nested", nested)),
    (6, ("recurrence", recurrence)),
    (8, ("structs", structs)),
    (3, ("vector types", vectors)),
    (2, ("out-of-range conversion", out_of_range)),
];

impl Draft<'_> {
    fn trips(&self) -> String {
        self.constant_trips.map_or("n".into(), |count| count.to_string())
    }

    /// A loop in which `i` stays below `n`.
    fn each(&self, statements: &str) -> String {
        let n = self.trips();
        let head = match self.rng.below(20) {
            0..2 => format!("int i = {n} - 1; i >= 0; i--"),
            2 => format!("int i = 0; i < {n}; i += {}", self.rng.pick(&[2, 3])),
            3 => format!("int i = 1; i < {n}; i++"),
            4..6 => format!("u32 i = 0; i < (u32){n}; i++"),
            6..9 => format!("u64 i = 0; i != (u64){n}; i++"),
            _ => format!("int i = 0; i < {n}; i++"),
        };
        format!("  for ({head}) {{\n    {statements}\n  }}\n")
    }

    fn store(&mut self, index: &str) -> String {
        format!("a[{index}] = {};", self.value(self.types[0]))
    }

    /// Makes `a` and `b` point to a type made of `cells` cells.
    fn use_aggregate(&mut self, name: &str, cell: Type, cells: u32, offsets: [u32; 2]) {
        self.aggregate = Some(name.into());
        self.types = [cell, cell, self.types[2]];
        self.offsets = [offsets[0], offsets[1], 0];
        self.width = cells.max(4);
        self.overlap = None;
        self.misaligned = false;
    }
}

fn stores(loops: String) -> Body {
    Body { setup: String::new(), loops, result: "0".into() }
}

/// A body whose result is the variable `r`.
fn folds(ty: Type, start: &str, loops: String) -> Body {
    Body { setup: format!("  {ty} r = {start};\n"), loops, result: ty.checksum("r") }
}

fn map(draft: &mut Draft) -> Body {
    let pragma = match draft.rng.below(16) {
        0 if draft.overlap.is_none() => "#pragma omp simd\n",
        1 => "#pragma clang loop vectorize(enable)\n",
        2 => "#pragma clang loop vectorize_width(8) interleave_count(2)\n",
        3 => "#pragma clang loop vectorize_predicate(enable)\n",
        _ => "",
    };
    if draft.rng.percent(15) {
        draft.loads.push((Signed(32), "(i32)i".into()));
    }
    let store = draft.store("i");
    stores(format!("{pragma}{}", draft.each(&store)))
}

fn conditional_store(draft: &mut Draft) -> Body {
    let (condition, store) = (draft.condition(draft.rng.below(2)), draft.store("i"));
    let statement = match draft.rng.below(8) {
        0 | 1 => format!("if {condition} {store}\n    else {}", draft.store("i")),
        2 => format!("if ({condition} && {}) {store}", draft.condition(0)),
        3 => {
            let (selector, other) = (draft.expression(Unsigned(8), 0), draft.store("i"));
            format!("switch ({selector} & 3) {{ case 0: {store} break; case 2: {other} }}")
        }
        _ => format!("if {condition} {store}"),
    };
    stores(draft.each(&statement))
}

fn interleaved(draft: &mut Draft) -> Body {
    let stride = 2 + draft.rng.below(3);
    draft.loads =
        (0..stride).map(|lane| (draft.types[1], format!("b[{stride} * i + {lane}]"))).collect();
    draft.loads.push((draft.types[2], "c[i]".into()));
    // A lane that is left out must keep its value.
    let lanes = stride - u32::from(draft.rng.percent(25));
    let statements: Vec<_> = (0..lanes)
        .map(|lane| format!("a[{stride} * i + {lane}] = {};", draft.expression(draft.types[0], 1)))
        .collect();
    stores(draft.each(&statements.join("\n    ")))
}

fn scatter(draft: &mut Draft) -> Body {
    if draft.rng.percent(25) {
        let statement = format!("if {} {}", draft.condition(0), draft.store("r++"));
        return folds(Signed(32), "0", format!("  r = 0;\n{}", draft.each(&statement)));
    }
    let ty = draft.types[0];
    let statement = if ty == Bool || draft.rng.percent(60) {
        draft.store("x[i]")
    } else {
        let step = draft.expression(ty, 1);
        format!("a[x[i]] = {};", draft.combine(ty, "a[x[i]]", "+", &step))
    };
    stores(draft.each(&statement))
}

fn reduction(draft: &mut Draft) -> Body {
    let ty = draft.types[0].arithmetic();
    let value = draft.value(ty);
    let update = match draft.rng.below(10) {
        0..3 => format!("{{ {ty} v = {value}; r = v {} r ? v : r; }}", draft.rng.pick(&["<", ">"])),
        3 if !ty.is_float() => {
            format!("r = {};", draft.combine(ty, "r", "*", &format!("({value} | 1)")))
        }
        4 | 5 if !ty.is_float() => {
            format!(
                "r = {};",
                draft.combine(ty, "r", draft.rng.pick(&["^", "^", "|", "&"]), &value)
            )
        }
        _ => format!("r = {};", draft.combine(ty, "r", draft.rng.pick(&["+", "+", "-"]), &value)),
    };
    let statements = match draft.rng.below(10) {
        0..3 => format!("if {} {update}", draft.condition(0)),
        3 | 4 => format!("{update}\n    {}", draft.store("i")),
        _ => update,
    };
    folds(ty, "s", draft.each(&statements))
}

fn dot_product(draft: &mut Draft) -> Body {
    let (ty, left, right) = draft.rng.pick(&[
        (Signed(32), Signed(8), Signed(8)),
        (Signed(32), Unsigned(8), Signed(8)),
        (Unsigned(32), Unsigned(8), Unsigned(8)),
        (Unsigned(32), Signed(16), Signed(16)),
        (Signed(64), Signed(16), Unsigned(16)),
        (Unsigned(64), Signed(32), Signed(32)),
        (Float(32), Float(32), Float(32)),
        (Float(64), Float(32), Float(64)),
    ]);
    draft.set_types([ty, left, right]);
    draft.follows_clang &= !(ty.is_float() && draft.config.fuses);
    let term = match left.bits() == 8 && draft.rng.percent(30) {
        true => "__builtin_abs(b[i] - c[i])".into(),
        false => format!("({ty})b[i] * c[i]"),
    };
    folds(ty, "0", draft.each(&format!("r += {term};")))
}

fn search(draft: &mut Draft) -> Body {
    let ty = draft.types[1].arithmetic();
    let statement = match draft.rng.below(4) {
        0 => format!("r += {};", draft.condition(1)),
        1 => format!("if {} r = 5;", draft.condition(1)),
        2 => format!("if {} r = i;", draft.condition(1)),
        _ => format!("if (b[i] {} best) best = b[i], r = i;", draft.rng.pick(&["<", ">", "<="])),
    };
    let mut body = folds(Signed(32), "-1", draft.each(&statement));
    body.setup += &format!("  {ty} best = 9;\n");
    body
}

fn simd_sum(draft: &mut Draft) -> Body {
    let ty = Float(draft.rng.pick(&[32, 32, 64]));
    draft.set_types([ty, ty, draft.types[2]]);
    draft.follows_clang = false;
    let pragma = draft.rng.weighted(&[
        (4, "#pragma omp simd reduction(+ : r)\n"),
        (1, "#pragma clang loop vectorize(enable)\n"),
    ]);
    let term = draft.expression(ty, draft.rng.below(2));
    let sum = format!("{pragma}{}", draft.each(&format!("r += {term};")));
    if draft.rng.percent(50) {
        // Only a mark gets such a function cloned.
        draft.marks = 70;
        return folds(ty, "0", sum);
    }

    // The sum is in another file, from which a link may inline it into a clone.
    let head = format!("{ty} {}sum({})", draft.name, draft.parameters());
    draft.text.shared += &format!("{head};\n");
    draft.text.away += &format!("{head} {{\n  {ty} r = 0;\n{sum}  return r;\n}}\n");
    let first = map(draft).loops;
    folds(ty, "0", format!("{first}  r += {}sum(a, b, c, x, n, s);\n", draft.name))
}

fn float_extreme(draft: &mut Draft) -> Body {
    let ty = Float(draft.rng.pick(&[32, 64]));
    draft.set_types([ty, ty, draft.types[2]]);
    draft.marks = 70;
    let value = draft.expression(ty, draft.rng.below(2));
    let picked = ty.libm(draft.rng.pick(&["fmin", "fmax"]), &format!("r, {value}"));
    // Adding zero hides which of two zeros was picked.
    Body { result: ty.checksum("r + 0"), ..folds(ty, "s", draft.each(&format!("r = {picked};"))) }
}

fn early_exit(draft: &mut Draft) -> Body {
    let (ty, leave) = (draft.types[1], draft.form.leave());
    let rare = |load: &str| match ty {
        Float(_) => format!("{load} > 97"),
        Bool => format!("{load} && i > 20"),
        _ => format!("({load} & 63) == 41"),
    };
    if draft.rng.percent(50) {
        // LLVM vectorizes an exit only where it knows that it may read past it.
        let value = draft.expression(ty, 1);
        let fill = draft.each(&format!("local[i] = {value};"));
        let scan = format!(
            "  for (int i = 0; i < 320; i++)\n    if ({}) {{ r = i; {leave} }}\n",
            rare("local[i]")
        );
        let mut body = folds(Signed(32), "-1", fill + &scan);
        body.setup += &format!("  {ty} local[320] = {{0}};\n");
        return body;
    }
    let statements =
        format!("if ({}) {{ r = i; {leave} }}\n    {}", rare("b[i]"), draft.store("i"));
    folds(Signed(32), "-1", draft.each(&statements))
}

fn nested(draft: &mut Draft) -> Body {
    let [a, b, c] = draft.types;
    if draft.rng.percent(50) {
        let index = draft.rng.pick(&["j * n + i", "j * n + i", "i * 4 + j"]);
        draft.loads = vec![(b, format!("b[{index}]")), (c, "c[i]".into()), (c, "c[j]".into())];
        let store = draft.store(draft.rng.pick(&["j * n + i", "i"]));
        return stores(format!("  for (int j = 0; j < 1 + (n & 3); j++)\n{}", draft.each(&store)));
    }
    let ty = a.arithmetic();
    let taps = draft.rng.pick(&["3", "4", "5", "(n & 15)"]);
    draft.loads = vec![(b, "b[i + j]".into()), (b, "b[i + j]".into()), (c, "c[j]".into())];
    let term = draft.expression(ty, 1);
    let (sum, stored) = (draft.combine(ty, "sum", "+", &term), draft.convert("sum", ty, a));
    stores(draft.each(&format!(
        "{ty} sum = 0;\n    for (int j = 0; j < {taps}; j++)\n      sum = {sum};\n    a[i] = {stored};"
    )))
}

fn recurrence(draft: &mut Draft) -> Body {
    let stored = draft.types[0];
    let ty = stored.arithmetic();
    let value = draft.expression(ty, 1);
    let (kept, update) = match draft.rng.below(4) {
        0 => {
            let distance = draft.rng.pick(&[1, 2, 4, 7, 8, 16, 31]);
            let next = draft.combine(ty, "a[i]", "-", &value);
            let statement = format!("a[i + {distance}] = {};", draft.convert(&next, ty, stored));
            return stores(draft.each(&statement));
        }
        // The value of the trip before, a running sum, and an induction.
        1 => (draft.combine(ty, "v", "-", "r"), "v".into()),
        2 => ("r".into(), draft.combine(ty, "r", "+", "v")),
        _ => (draft.combine(ty, "v", "+", "r"), draft.combine(ty, "r", "+", "s")),
    };
    let kept = draft.convert(&kept, ty, stored);
    folds(ty, "s", draft.each(&format!("{ty} v = {value};\n    a[i] = {kept};\n    r = {update};")))
}

fn structs(draft: &mut Draft) -> Body {
    let cell = draft.types[0];
    let name = format!("{}struct", draft.name);
    let overaligned = draft.may_be_sloppy() && cell.size() >= 4 && draft.rng.percent(60);
    let (fields, attribute, offsets) = if overaligned {
        // These are the addresses that malloc may return.
        let alignment = draft.rng.pick(&[32, 64]);
        let offsets = [16, draft.rng.pick(&[0, 16, 48])];
        (alignment / cell.size(), format!("__attribute__((aligned({alignment}))) "), offsets)
    } else {
        (2 + draft.rng.below(3), String::new(), [cell.size(), 0])
    };
    draft.use_aggregate(&name, cell, fields, offsets);
    draft.misaligned = overaligned;
    let list: Vec<_> = (0..fields).map(|field| format!("m{field}")).collect();
    draft.text.shared +=
        &format!("typedef struct {attribute}{{ {cell} {}; }} {name};\n", list.join(", "));

    // Fields that are treated alike become one vector.
    draft.loads = vec![(cell, "b[i].FIELD".into()), (cell, "a[i].FIELD".into())];
    if !overaligned {
        draft.loads.extend([(cell, "b[i].m1".into()), (draft.types[2], "c[i]".into())]);
    }
    let statement = format!("a[i].FIELD = {};", draft.expression(cell, 1));
    let mut statements: Vec<_> =
        list.iter().map(|field| statement.replace("FIELD", field)).collect();
    if draft.rng.percent(30) {
        statements.push(format!("a[{} + i] = b[i];", draft.trips()));
        draft.width *= 2;
    }
    stores(draft.each(&statements.join("\n    ")))
}

fn vectors(draft: &mut Draft) -> Body {
    let cell = draft.rng.pick(&[Float(32), Float(32), Float(64), Unsigned(16), Unsigned(32)]);
    let (name, size) = (format!("{}vector", draft.name), draft.rng.pick(&[16, 32, 32, 64]));
    draft.use_aggregate(&name, cell, size / cell.size(), [16, 48]);
    draft.follows_clang &= !(cell.is_float() && draft.config.fuses);
    draft.text.shared +=
        &format!("typedef {cell} {name} __attribute__((vector_size({size}), aligned(16)));\n");
    let statements = draft.rng.pick(&[
        "r += b[i] * b[i];",
        "r += b[i] * s;\n    a[i] = r;",
        "a[i] = a[i] * b[i] - r;\n    r = b[i];",
    ]);
    Body {
        setup: format!("  {name} r = {{0}};\n"),
        loops: draft.each(statements),
        result: format!(
            "{} + 31 * {}",
            cell.checksum("r[0]"),
            cell.checksum(&format!("r[{}]", size / cell.size() - 1))
        ),
    }
}

fn out_of_range(draft: &mut Draft) -> Body {
    if !draft.may_be_sloppy() {
        return map(draft);
    }
    let bits = draft.rng.pick(&[8, 16, 32, 64]);
    let (to, from) =
        (draft.rng.pick(&[Signed(bits), Unsigned(bits)]), Float(draft.rng.pick(&[32, 64])));
    draft.set_types([to, from, from]);
    draft.follows_clang = false;
    let scale = draft.rng.pick(&["3", "1000", "1e8f", "1e18f"]);
    stores(draft.each(&format!("a[i] = ({to})(b[i] * {scale});")))
}
