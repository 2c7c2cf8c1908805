//! How each type of value is written in an attribute or a symbol.

use super::text::FpMemory;
use crate::fp::{Env, FastMath, FunctionEnv, Op};
use crate::function_options::Origin;

pub trait Spelled: Sized {
    fn read(text: &str) -> Result<Self, String>;
    fn spell(&self) -> String;
}

macro_rules! spellings {
    ($($ty:ty: $read:expr, $spell:expr;)*) => {$(
        impl Spelled for $ty {
            fn read(text: &str) -> Result<Self, String> {
                let read: fn(&str) -> Result<Self, String> = $read;
                read(text)
            }

            fn spell(&self) -> String {
                let spell: fn(&Self) -> String = $spell;
                spell(self)
            }
        }
    )*};
}

spellings! {
    (): |_| Ok(()), |()| String::new();
    String: |text| Ok(text.to_owned()), String::clone;
    Vec<String>: |text| Ok(crate::items(text).map(str::to_owned).collect()), |list| list.join(",");
    bool: |text| valid(text, text.parse().ok()), bool::to_string;
    usize: |text| valid(text, text.parse().ok()), usize::to_string;
    Env: str::parse, Env::to_string;
    FunctionEnv: str::parse, FunctionEnv::to_string;
    FpMemory: |text| valid(text, FpMemory::parse(text)), FpMemory::to_string;
    Op: |text| valid(text, Op::from_name(text)), Op::to_string;
    FastMath:
        |text| valid(text, first(text).parse().ok().map(FastMath::from_bits_truncate)),
        |flags| flags.bits().to_string();
    Origin:
        |text| valid(text, Origin::NAMES.iter().find(|row| row.1 == first(text)).map(|row| row.0)),
        |origin| Origin::NAMES.iter().filter(|row| row.0 == *origin).map(|row| row.1).collect();
}

fn valid<T>(text: &str, value: Option<T>) -> Result<T, String> {
    value.ok_or_else(|| format!("invalid value '{text}'"))
}

/// Each declaration of a function may state a fact again.
fn first(values: &str) -> &str {
    values.split(',').next().unwrap_or_default()
}
