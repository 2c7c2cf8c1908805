//! Parses the field lists of `fpenv(...)` and `fixed_fpenv(...)`.

use std::str::FromStr;

use super::Fault;
use super::lexer::{Kind, Lexer, Token};
use crate::fp::env::{DENORMAL_FIELDS, DYNAMIC_DENORMAL_FIELDS};
use crate::fp::{Denormal, Env, ExceptMode, Fixed, FunctionEnv, Rounding};

pub(super) fn expect(lexer: &mut Lexer, text: &str) -> Result<(), Fault> {
    let found = lexer.peek();
    if lexer.accept(text) {
        Ok(())
    } else {
        Err(Fault(found.start, format!("expected `{text}`, found {}", found.describe())))
    }
}

/// Parses `name: value, ...)` and hands each field to `field`, with the index of its name in `names`.
fn field_list<'a>(
    lexer: &mut Lexer<'a>,
    keyword: &str,
    names: &[&str],
    mut field: impl FnMut(usize, Token<'a>) -> Result<(), String>,
) -> Result<(), Fault> {
    let mut seen = vec![false; names.len()];
    while !lexer.accept(")") {
        let name = lexer.peek();
        let Some(index) = names.iter().position(|known| known.as_bytes() == name.text) else {
            let problem = if matches!(name.kind, Kind::Word | Kind::Label) {
                "unknown field"
            } else {
                "expected a field, found"
            };
            return Err(Fault(
                name.start,
                format!("{problem} {}; {keyword} has {}", name.describe(), names.join(", ")),
            ));
        };
        if std::mem::replace(&mut seen[index], true) {
            return Err(Fault(name.start, format!("repeated field {}", name.describe())));
        }
        lexer.bump();
        expect(lexer, ":")?;
        let value = lexer.bump();
        field(index, value).map_err(|choices| {
            Fault(
                value.start,
                format!(
                    "unknown value {} for {}; expected one of {choices}",
                    value.describe(),
                    names[index]
                ),
            )
        })?;
        if !lexer.peek().is(")") {
            expect(lexer, ",")
                .map_err(|Fault(at, _)| Fault(at, format!("expected `,` or `)` in {keyword}")))?;
        }
    }
    Ok(())
}

/// One of `all`, or `None` for the word `absent`. The error lists the choices.
fn choice<T: Copy>(
    word: &str,
    absent: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<Option<T>, String> {
    match all.iter().find(|&&each| name(each) == word) {
        Some(&found) => Ok(Some(found)),
        None if word == absent => Ok(None),
        None => {
            Err(all.iter().fold(absent.to_owned(), |list, &each| format!("{list}, {}", name(each))))
        }
    }
}

fn rounding(word: &str, absent: &str) -> Result<Option<Rounding>, String> {
    choice(
        Rounding::from_name(word).map_or(word, |mode| mode.name()),
        absent,
        &Rounding::ALL,
        Rounding::name,
    )
}

/// Parses what follows `fpenv(`.
pub(super) fn env(lexer: &mut Lexer) -> Result<Env, Fault> {
    let core =
        ["rounding_mode", "dynamic_rounding_mode", "except_mode", "strict_snan", "strict_except"];
    let names = [&core[..], &DENORMAL_FIELDS, &DYNAMIC_DENORMAL_FIELDS].concat();
    let mut env = Env::DEFAULT;
    field_list(lexer, "fpenv", &names, |index, value| {
        let word = value.word();
        let truth = || word.parse::<bool>().map_err(|_| "true, false".to_owned());
        match index {
            0 => env.rounding = rounding(word, "dynamic")?,
            1 => env.dynamic_rounding = rounding(word, "unknown")?,
            2 => env.except = choice(word, "unknown", &ExceptMode::ALL, ExceptMode::name)?,
            3 => env.strict_snan = truth()?,
            4 => env.strict_except = truth()?,
            5 | 6 => {
                env.denormals[index - 5].mode =
                    choice(word, "dynamic", &Denormal::ALL, Denormal::name)?
            }
            _ => {
                env.denormals[index - 7].dynamic =
                    choice(word, "unknown", &Denormal::ALL, Denormal::name)?
            }
        }
        Ok(())
    })?;
    Ok(env)
}

/// Parses what follows `fixed_fpenv(`.
pub(super) fn function_env(lexer: &mut Lexer) -> Result<FunctionEnv, Fault> {
    fn fixed<T>(mode: Option<T>) -> Fixed<T> {
        mode.map_or(Fixed::Unknown, Fixed::Known)
    }
    let names = [["dynamic_rounding_mode", "except_mode"], DYNAMIC_DENORMAL_FIELDS].concat();
    let mut env = FunctionEnv::CHANGING;
    field_list(lexer, "fixed_fpenv", &names, |index, value| {
        let word = value.word();
        match index {
            0 => env.rounding = fixed(rounding(word, "unknown")?),
            1 => env.except = fixed(choice(word, "unknown", &ExceptMode::ALL, ExceptMode::name)?),
            _ => {
                env.denormals[index - 2] =
                    fixed(choice(word, "unknown", &Denormal::ALL, Denormal::name)?)
            }
        }
        Ok(())
    })?;
    Ok(env)
}

fn whole<T>(
    text: &str,
    keyword: &str,
    fields: fn(&mut Lexer) -> Result<T, Fault>,
) -> Result<T, String> {
    let mut lexer = Lexer::new(text.as_bytes());
    let opened = expect(&mut lexer, keyword).and_then(|()| expect(&mut lexer, "("));
    let parsed = opened.and_then(|()| fields(&mut lexer)).map_err(|fault| fault.1)?;
    lexer
        .next()
        .map_or(Ok(parsed), |extra| Err(format!("unexpected {} after {keyword}", extra.describe())))
}

impl FromStr for Env {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        whole(text, "fpenv", env)
    }
}

impl FromStr for FunctionEnv {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        whole(text, "fixed_fpenv", function_env)
    }
}
