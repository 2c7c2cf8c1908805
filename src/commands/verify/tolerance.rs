//! `--tolerance`: words that differ only in their numbers, and in those by little.

/// A relative amount.
#[derive(Clone, Copy)]
pub struct Tolerance(f64);

impl std::str::FromStr for Tolerance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let amount = text.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
        amount.map(Self).ok_or("expected a relative amount that is not negative, such as 1e-6")
    }
}

impl Tolerance {
    pub fn accepts(self, mut left: &[u8], mut right: &[u8]) -> bool {
        // The digits in a name or a checksum are no number.
        let mut is_in_name = false;
        while let ([one, ..], [other, ..]) = (left, right) {
            if let Some(((a, rest_a), (b, rest_b))) =
                number(left).zip(number(right)).filter(|_| !is_in_name)
            {
                let is_same =
                    left[..left.len() - rest_a.len()] == right[..right.len() - rest_b.len()];
                let is_close =
                    (a - b).abs() <= self.0 * a.abs().max(b.abs()) && (a - b).is_finite();
                if !is_same
                    && (!is_close || continues_name(rest_a) || (self.0 == 0.0 && a.abs() >= EXACT))
                {
                    return false;
                }
                (left, right, is_in_name) = (rest_a, rest_b, true);
            } else if one == other {
                is_in_name = one.is_ascii_alphanumeric() || *one == b'_';
                (left, right) = (&left[1..], &right[1..]);
            } else {
                return false;
            }
        }
        left.is_empty() && right.is_empty()
    }
}

/// From here on, two integers may read as one number.
const EXACT: f64 = (1_u64 << 53) as f64;

/// Whether more than a unit, such as `ms`, follows a number.
fn continues_name(rest: &[u8]) -> bool {
    rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).any(u8::is_ascii_digit)
}

/// The number at the start, as C or Fortran prints it, and what follows.
fn number(text: &[u8]) -> Option<(f64, &[u8])> {
    let run = |from: usize, fits: &dyn Fn(u8) -> bool| {
        from + text[from..].iter().take_while(|&&it| fits(it)).count()
    };
    let signed = |at: usize| at + usize::from(matches!(text.get(at), Some(b'+' | b'-')));
    let start = signed(0);
    let is_hex = text[start..].get(..2).is_some_and(|it| it.eq_ignore_ascii_case(b"0x"));
    let (first, radix, marks) =
        if is_hex { (start + 2, 16, &b"pP"[..]) } else { (start, 10, &b"eEdD"[..]) };
    let is_digit = |byte: u8| char::from(byte).is_digit(radix);
    let point = run(first, &is_digit);
    let end = if text.get(point) == Some(&b'.') { run(point + 1, &is_digit) } else { point };
    let part = |from, to| str::from_utf8(&text[from..to]).ok();
    let after = text
        .get(end)
        .filter(|it| marks.contains(it))
        .map(|_| run(signed(end + 1), &|it| it.is_ascii_digit()));
    let exponent =
        after.and_then(|after| Some((part(end + 1, after)?.parse::<i32>().ok()?, after)));
    if !is_hex {
        let (exponent, after) = exponent.unwrap_or((0, end));
        return Some((format!("{}e{exponent}", part(0, end)?).parse().ok()?, &text[after..]));
    }
    // Without an exponent, it is an address or a set of bits.
    let (exponent, after) = exponent?;
    let digits = part(first, end)?.chars().filter_map(|it| it.to_digit(16));
    let places = i32::try_from(end.saturating_sub(point + 1)).ok()?;
    let whole = digits.fold(0.0, |all, digit| all * 16.0 + f64::from(digit));
    let magnitude = whole / 16_f64.powi(places) * f64::from(exponent).exp2();
    Some((if text[0] == b'-' { -magnitude } else { magnitude }, &text[after..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(left: &str, right: &str) -> bool {
        Tolerance(1e-3).accepts(left.as_bytes(), right.as_bytes())
    }

    #[test]
    fn numbers_may_differ_wherever_they_stand_in_a_word() {
        let pairs = [
            ("x=[1.0001]", "x=[0.9999]"),
            ("-1e-3ms", "-0.0010001ms"),
            ("0.1D+03", "100.01"),
            ("(1.0001-2i)", "(1-2.0001i)"),
            ("0x1.0001p+1", "0x1.fffffp+0"),
            ("-0", "0"),
        ];
        for (left, right) in pairs {
            assert!(accepts(left, right), "{left}");
        }
    }

    #[test]
    fn all_else_must_be_the_same() {
        let pairs = [
            ("1.0", "1.01"),
            ("1.0", "-1.0"),
            ("x=1", "y=1"),
            ("1", "1s"),
            ("nan", "1"),
            ("1e999", "1"),
            ("ab100000", "ab100001"),
            ("100000ab3", "100001ab3"),
            ("0x100000", "0x100001"),
        ];
        for (left, right) in pairs {
            assert!(!accepts(left, right), "{left}");
        }
    }
}
