//! Expressions that are defined for all inputs. Each holds a load, so none is a constant.

use super::Draft;
use super::types::Type::{self, Bool, Float, Signed, Unsigned};

impl Draft<'_> {
    /// An expression of a size that suits one statement.
    pub(super) fn value(&mut self, ty: Type) -> String {
        let depth = self.rng.weighted(&[(14, 1), (5, 2), (1, 3)]);
        self.expression(ty, depth)
    }

    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> String {
        if ty == Bool {
            return self.condition(depth.saturating_sub(1));
        }
        if depth == 0 {
            return self.load(ty);
        }
        match self.rng.below(100) {
            0..8 => {
                let from = self.any_type().arithmetic();
                let value = self.expression(from, depth - 1);
                self.convert(&value, from, ty)
            }
            8..16 => {
                let (condition, (left, right)) = (self.condition(0), self.operands(ty, depth));
                format!("({condition} ? {left} : {right})")
            }
            16..22 => self.call(ty, depth),
            _ if ty.is_float() => self.float_operation(ty, depth),
            _ => self.integer_operation(ty, depth),
        }
    }

    pub(super) fn condition(&mut self, depth: u32) -> String {
        let ty = self.any_load().0.arithmetic();
        let left = self.expression(ty, depth);
        if !ty.is_float() && self.rng.percent(25) {
            return format!("(({left} & {}) != 0)", self.rng.pick(&[1, 4, 6]));
        }
        let right = self.operand_beside(&left, ty, 0);
        format!("({left} {} {right})", self.rng.pick(&["<", "<", ">", ">", "<=", ">=", "!="]))
    }

    fn any_load(&self) -> (Type, String) {
        self.rng.pick(&self.loads.iter().collect::<Vec<_>>()).clone()
    }

    fn load(&mut self, ty: Type) -> String {
        let (from, load) = self.any_load();
        // Nothing writes to `c`, so its floats stay small enough for any signed type.
        if from.is_float() && matches!(ty, Signed(_)) && load.starts_with("c[") && !self.extremes {
            return format!("({ty}){load}");
        }
        self.convert(&load, from, ty)
    }

    pub(super) fn convert(&mut self, value: &str, from: Type, to: Type) -> String {
        match (from, to) {
            _ if from == to => value.into(),
            (_, Bool) => format!("({value} > 9)"),
            (Float(_), Signed(bits) | Unsigned(bits)) => {
                let high = format!("0x1p{}f", (bits - u32::from(to == Signed(bits))).min(127));
                let low = if to == Signed(bits) { format!("-{high}") } else { "-1".into() };
                let t = self.fresh("t");
                format!(
                    "({{ {from} {t} = {value}; {t} > {low} && {t} < {high} ? ({to}){t} : ({to})3; }})"
                )
            }
            // Most wider integers would become infinities.
            (Signed(_) | Unsigned(_), Float(16)) => format!("(f16)(i8){value}"),
            _ => format!("({to}){value}"),
        }
    }

    fn operands(&mut self, ty: Type, depth: u32) -> (String, String) {
        let left = self.expression(ty, depth - 1);
        let right = self.operand_beside(&left, ty, self.rng.below(depth));
        (left, right)
    }

    /// An operand that differs from `left`, with which it might cancel.
    fn operand_beside(&mut self, left: &str, ty: Type, depth: u32) -> String {
        let right = match self.rng.below(10) {
            0 => self.convert("s", self.types[0], ty),
            1 => self.constant(ty),
            _ => self.expression(ty, depth),
        };
        if right == left { self.constant(ty) } else { right }
    }

    fn constant(&self, ty: Type) -> String {
        match ty {
            Float(_) => format!("({ty}){}", self.rng.pick(&["0.1", "0.5", "3", "-1.7", "25.3"])),
            _ => format!("({ty}){}", self.rng.pick(&[3, 7, 10, 37, 85, 100])),
        }
    }

    /// `left OPERATOR right`, wrapping if the type is an integer.
    pub(super) fn combine(&mut self, ty: Type, left: &str, operator: &str, right: &str) -> String {
        if ty.is_float() {
            // A cloned function may fuse a product that clang's build leaves alone.
            self.follows_clang &= !(operator == "*" && self.config.fuses);
            return format!("({ty})({left} {operator} {right})");
        }
        let wrapping = ty.wrapping();
        format!("({ty})(({wrapping}){left} {operator} ({wrapping}){right})")
    }

    fn extreme(&mut self, ty: Type, left: &str, right: &str) -> String {
        let (p, q, order) = (self.fresh("t"), self.fresh("t"), self.rng.pick(&["<", ">"]));
        format!("({{ {ty} {p} = {left}, {q} = {right}; {p} {order} {q} ? {p} : {q}; }})")
    }

    fn float_operation(&mut self, ty: Type, depth: u32) -> String {
        let (left, right) = self.operands(ty, depth);
        match self.rng.below(20) {
            0..8 => self.combine(ty, &left, self.rng.pick(&["+", "-", "*", "*", "/"]), &right),
            8..12 => {
                self.follows_clang &= !self.config.fuses;
                let sign = self.rng.pick(&["+", "-"]);
                format!("({ty})({left} * {right} {sign} {})", self.load(ty))
            }
            12..14 => {
                let rounding = ["floor", "ceil", "trunc", "rint", "nearbyint", "round", "fabs"];
                ty.libm(self.rng.pick(&rounding), &left)
            }
            14 => ty.libm("sqrt", &ty.libm("fabs", &left)),
            15 => ty.libm("fma", &format!("{left}, {right}, {}", self.load(ty))),
            16 => {
                // Adding zero hides which of two zeros was picked.
                let picked = ty.libm(self.rng.pick(&["fmin", "fmax"]), &format!("{left}, {right}"));
                format!("({ty})({picked} + 0)")
            }
            // The sign of a NaN is not promised, so it comes from an integer.
            17 => ty.libm("copysign", &format!("{left}, {}", self.load(Signed(32)))),
            _ => self.extreme(ty, &left, &right),
        }
    }

    fn integer_operation(&mut self, ty: Type, depth: u32) -> String {
        let (left, right) = self.operands(ty, depth);
        let bits = ty.bits();
        let unsigned = Unsigned(bits);
        let double = if ty == unsigned { Unsigned(bits * 2) } else { Signed(bits * 2) };
        let amount = match self.rng.percent(50) {
            true => format!("({right} & {})", bits - 1),
            false => (1 + self.rng.below(bits / 2)).to_string(),
        };
        match self.rng.below(24) {
            0 => self.combine(ty, &left, "<<", &amount),
            1 | 2 => format!("({ty})({left} >> {amount})"),
            3 => format!("({ty})({left} {} {})", self.rng.pick(&["/", "%"]), self.constant(ty)),
            4 => format!("({ty})({left} {} (({right} & 15) + 2))", self.rng.pick(&["/", "%"])),
            5 | 6 => self.extreme(ty, &left, &right),
            7 if bits <= 64 => format!("({ty})((({double}){left} * {right}) >> {bits})"),
            8 if bits <= 64 => format!("({ty})((({double}){left} + {right} + 1) >> 1)"),
            9 if bits <= 16 => format!("({ty})__builtin_abs({left} - {right})"),
            10 if bits <= 64 => format!("({ty})__builtin_rotateleft{bits}({left}, {amount})"),
            11 if bits <= 64 => format!("({ty})__builtin_bitreverse{bits}({left})"),
            12 if (16..=64).contains(&bits) => format!("({ty})__builtin_bswap{bits}({left})"),
            13 => format!("({ty})__builtin_popcountg(({unsigned}){left})"),
            14 => {
                let end = self.rng.pick(&["clz", "ctz"]);
                format!("({ty})__builtin_{end}g(({unsigned}){left}, {bits})")
            }
            15 => {
                let name = self.rng.pick(&["add", "sub"]);
                format!("({ty})__builtin_elementwise_{name}_sat(({ty}){left}, ({ty}){right})")
            }
            _ => {
                let operator = self.rng.pick(&["+", "+", "-", "*", "*", "^", "&", "|"]);
                self.combine(ty, &left, operator, &right)
            }
        }
    }

    /// A call of a new function, which is inlinable, not inlinable, marked, or in another file.
    fn call(&mut self, ty: Type, depth: u32) -> String {
        let (left, right) = self.operands(ty, depth);
        let name = self.fresh(&format!("{}helper", self.name));
        let outer = std::mem::replace(&mut self.loads, vec![(ty, "p".into()), (ty, "q".into())]);
        let result = self.expression(ty, 1);
        self.loads = outer;

        let head = format!("{ty} {name}({ty} p, {ty} q, {} s)", self.types[0]);
        let definition = format!("{head} {{ return {result}; }}\n");
        match self.rng.below(6) {
            0..3 => self.text.shared += &format!("static inline {definition}"),
            3 => self.text.shared += &format!("static NOINLINE {definition}"),
            _ => {
                self.text.shared += &format!("{head};\n");
                self.text.away += &format!("{}{definition}", self.mark());
            }
        }
        format!("{name}({left}, {right}, s)")
    }
}
