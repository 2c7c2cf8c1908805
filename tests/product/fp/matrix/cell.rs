//! One cell of the matrix, and the source of a program that checks some.

use std::fmt::Write;

use super::tables::*;
use crate::fp::random::Random;

const NEAREST: usize = 1;
const UPWARD: usize = 2;
const AWAY: usize = 4;
const DYNAMIC: usize = 5;

pub struct Cell {
    form: &'static Form,
    context: &'static Context,
    ty: Type,
    widest: Type,
    mode: usize,
    /// The operands are literals, and not volatile variables.
    is_literal: bool,
    seed: usize,
}

impl Cell {
    /// Picks the other axes, unless the form cannot stand in the context.
    pub fn draw(
        form: &'static Form,
        context: &'static Context,
        types: &[Type],
        random: &mut Random,
    ) -> Option<Self> {
        let suits = |ty: &&Type| match form.needs {
            Needs::Nothing | Needs::RunTime => true,
            Needs::Steps => ty.precision > 11,
            Needs::Library | Needs::Complex => ty.functions.is_some(),
            Needs::Atomic => ty.functions.is_some() && ty.precision <= 53,
        };
        let is_constant = matches!(form.needs, Needs::Nothing | Needs::Steps | Needs::Complex);
        // Without a constant mode, a product may be contracted. Reassociation licenses other results too.
        let has_steps = form.steps.contains('*') && form.steps.ends_with(['+', '-']);
        let cell = Self {
            form,
            context,
            ty: *random.pick(&types.iter().filter(suits).collect::<Vec<_>>()),
            widest: *types.last()?,
            mode: random.below(if has_steps { DYNAMIC } else { MODES.len() }),
            is_literal: context.is_constant || random.one_in(2),
            seed: random.below(1 << 30),
        };
        (is_constant || !context.is_constant).then_some(cell)
    }

    /// Whether the manual allows an error in place of the result.
    pub fn may_be_refused(&self) -> bool {
        let lacks_mode = self.ty.precision > 53 || self.form.text.starts_with("parse");
        (self.mode == AWAY && lacks_mode)
            || (self.form.needs == Needs::Complex
                && self.context.is_constant
                && self.context.language == Language::Cxx)
    }

    pub fn question(&self) -> String {
        let mode = if self.mode == DYNAMIC { NEAREST } else { self.mode };
        format!(
            "{} {} {mode} {} {}\n",
            self.ty.precision, self.widest.precision, self.seed, self.form.steps
        )
    }

    /// Fills in a form or a context.
    fn spell(&self, text: &str, number: usize, operands: &[String]) -> String {
        let pragma = |mode: usize| format!("_Pragma(\"STDC FENV_ROUND {}\")", MODES[mode]);
        let is_template = self.context.definitions.contains("class $T");
        let mut text = text.replace("$E", self.form.text);
        for (name, operand) in ["$a", "$b", "$c", "$w", "$n"].into_iter().zip(operands) {
            let is_dependent = is_template && !matches!(name, "$w" | "$n");
            text = text.replace(
                name,
                &if is_dependent { format!("T({operand})") } else { operand.clone() },
            );
        }
        let words = [
            ("$ON", pragma(self.mode)),
            ("$OFF", pragma(DYNAMIC)),
            ("$OTHER", pragma(if self.mode == UPWARD { UPWARD + 1 } else { UPWARD })),
            ("$T", if is_template { "T" } else { self.ty.name }.to_owned()),
            ("$R", self.ty.name.to_owned()),
            ("$m", "m$N".to_owned()),
            ("$z", "z$N".to_owned()),
            ("$f", self.ty.functions.unwrap_or_default().to_owned()),
            ("$l", self.ty.literal.to_owned()),
            ("$N", number.to_string()),
        ];
        words.iter().fold(text, |text, (word, meaning)| text.replace(word, meaning))
    }
}

/// The cells' definitions, and the file that checks them. `answers` are the oracle's.
pub fn program(cells: &[Cell], answers: &str) -> [String; 2] {
    let (mut definitions, mut checks, mut main) = (String::new(), String::new(), String::new());
    assert_eq!(answers.lines().count(), cells.len());
    for (number, (cell, answer)) in cells.iter().zip(answers.lines()).enumerate() {
        let words: Vec<&str> = answer.split(' ').collect();
        let types = [
            cell.ty,
            cell.ty,
            cell.ty,
            cell.widest,
            Type { name: "long", literal: "L", ..cell.ty },
        ];
        let mut operands = Vec::new();
        for ((name, ty), value) in "abcwn".chars().zip(types).zip(&words) {
            let (variable, literal) =
                (format!("{name}{number}"), format!("({value}{})", ty.literal));
            writeln!(definitions, "{} volatile {variable} = {literal};", ty.name).unwrap();
            operands.push(if cell.is_literal { literal } else { variable });
        }
        let spell = |text: &str| cell.spell(text, number, &operands);
        let atomic = if cell.form.needs == Needs::Atomic { "_Atomic($R) $z;" } else { "" };
        writeln!(
            definitions,
            "{}",
            spell(&format!("$R $m; {atomic} {}", cell.context.definitions))
        )
        .unwrap();
        writeln!(
            checks,
            "{}",
            spell(&format!(
                "$OTHER static $R use$N(void) {{ return {}; }} $OFF",
                cell.context.value
            ))
        )
        .unwrap();

        // The dynamic mode is one that would give another result.
        let dynamic =
            if [NEAREST, AWAY].contains(&cell.mode) { "FE_UPWARD" } else { "FE_TONEAREST" };
        let (right, what) =
            (format!("{}{}", words[5], cell.ty.literal), spell(cell.context.definitions));
        writeln!(
            main,
            "fesetround({dynamic}); if (use{number}() != {right} || fegetround() != {dynamic}) wrong = puts({what:?});"
        )
        .unwrap();
    }
    [
        definitions,
        format!("{checks}int main(void) {{\nint wrong = 0;\n{main}return wrong != 0;\n}}\n"),
    ]
}
