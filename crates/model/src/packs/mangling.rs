//! Reads the Itanium-mangled names of global functions whose parameters are builtins' types.

use std::fmt;

use super::signature::{LANES, SCALARS, Type, list};

#[derive(Debug, PartialEq, Eq)]
pub struct Demangled<'a> {
    pub name: &'a str,
    /// None if one of them is of a type that no builtin has, such as a structure.
    pub parameters: Option<Vec<Type>>,
}

impl<'a> Demangled<'a> {
    pub fn of(symbol: &'a str) -> Option<Self> {
        let mut reader = Reader { rest: symbol.strip_prefix("_Z")?, seen: Vec::new() };
        Some(Self { name: reader.name()?, parameters: reader.parameters() })
    }
}

impl fmt::Display for Demangled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.as_deref().map_or("...".to_owned(), list))
    }
}

struct Reader<'a> {
    rest: &'a str,
    /// What `S_`, `S0_` and so on stand for: a type, and whether it is `const`.
    seen: Vec<(Type, bool)>,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, size: usize) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(size)?;
        Some(taken)
    }

    fn up_to_underscore(&mut self) -> Option<&'a str> {
        self.take(self.rest.find('_')? + 1)?.strip_suffix('_')
    }

    fn name(&mut self) -> Option<&'a str> {
        let size = self.take(self.rest.find(|c: char| !c.is_ascii_digit())?)?.parse().ok()?;
        self.take(size)
    }

    fn parameters(&mut self) -> Option<Vec<Type>> {
        let mut parameters = Vec::new();
        if self.rest == "v" {
            return Some(parameters);
        }
        while !self.rest.is_empty() {
            parameters.push(self.parameter()?);
        }
        (!parameters.is_empty()).then_some(parameters)
    }

    fn parameter(&mut self) -> Option<Type> {
        if !self.eat("P") {
            return Some(self.plain()?.0);
        }
        // OpenCL's address spaces are all one on a CPU.
        let has_space = self.eat("U");
        if has_space {
            self.name()?;
        }
        let is_const = self.eat("K");
        let (to, was_const) = self.plain()?;
        if has_space || is_const {
            self.seen.push((to.clone(), is_const));
        }
        let pointer = Type::Pointer { to: Box::new(to), is_const: is_const || was_const };
        self.seen.push((pointer.clone(), false));
        Some(pointer)
    }

    fn plain(&mut self) -> Option<(Type, bool)> {
        if self.eat("S") {
            let index = match self.up_to_underscore()? {
                "" => 0,
                digits => usize::from_str_radix(digits, 36).ok()?.checked_add(1)?,
            };
            return self.seen.get(index).cloned();
        }
        if self.eat("v") {
            return Some((Type::Void, false));
        }
        let lanes = match self.eat("Dv") {
            true => self.up_to_underscore()?.parse().ok().filter(|lanes| LANES.contains(lanes))?,
            false => 1,
        };
        let scalar = SCALARS.iter().find(|scalar| self.eat(scalar.code))?;
        let found = (Type::Number { scalar, lanes }, false);
        if lanes > 1 {
            self.seen.push(found.clone());
        }
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn clangs_symbols_read_back() {
        for (symbol, expected) in [
            ("_Z5clmulll", "clmul(long, long)"),
            ("_Z4tickv", "tick()"),
            ("_Z3madDv2_fS_S_", "mad(float2, float2, float2)"),
            ("_Z1fDv4_fDv4_iS0_S_", "f(float4, int4, int4, float4)"),
            ("_Z1fPKhPhS0_S1_", "f(const uchar*, uchar*, const uchar*, uchar*)"),
            ("_Z1fPU8CLglobalKDv2_jS_S1_", "f(const uint2*, uint2, const uint2*)"),
            ("_Z5clmul4PolyS_", "clmul(...)"),
            ("_Z5clmulll.avx2", "clmul(...)"),
        ] {
            assert_eq!(Demangled::of(symbol).unwrap().to_string(), expected);
        }
        assert_eq!(Demangled::of("_ZN2ns5clmulEll"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn a_name_is_read_whatever_follows_it(rest in "(P|K|U|S|Dv|_|[0-9]{1,21}|[a-z]|é){0,9}") {
            let symbol = format!("_Z4name{rest}");
            prop_assert_eq!(Demangled::of(&symbol).map(|found| found.name), Some("name"));
        }
    }
}
