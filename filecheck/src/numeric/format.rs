//! How a number is written: `%u`, `%d`, `%x` or `%X`, with `#` and a precision.

use num_bigint::{BigInt, Sign};

use crate::problem::Problem;
use crate::text::{eat, skip_blanks, take_while, trim_end};

/// The most digits that a format may ask for.
const MOST_PRECISION: u32 = 65_535;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    /// One of `u`, `d`, `x` and `X`.
    pub(super) letter: char,
    /// The least number of digits.
    precision: u32,
    has_0x: bool,
}

impl Format {
    pub(super) fn unsigned(precision: u32) -> Self {
        Self { letter: 'u', precision, has_0x: false }
    }

    /// The format, if `text` has a letter, and the precision in any case.
    pub(super) fn parse(text: &[u8]) -> Result<(Option<Self>, u32), Problem<'_>> {
        const INVALID: &str = "invalid matching format specification in expression";
        let mut rest = text;
        skip_blanks(&mut rest);
        rest = trim_end(rest);
        if !eat(&mut rest, b"%") {
            return Err(Problem::at(rest, INVALID));
        }
        let flags = rest;
        let has_0x = eat(&mut rest, b"#");
        let mut precision = 0;
        if eat(&mut rest, b".") {
            let digits = take_while(&mut rest, |byte| byte.is_ascii_digit());
            let parsed = String::from_utf8_lossy(digits).parse();
            precision = parsed.map_err(|_| Problem::at(digits, "invalid precision in format specifier"))?;
            if precision > MOST_PRECISION {
                return Err(Problem::at(digits, format!("precision is over the limit of {MOST_PRECISION}")));
            }
        }
        let letter = match rest {
            [] => None,
            [b'u' | b'd' | b'x' | b'X', ..] => rest.split_off_first().map(|&letter| char::from(letter)),
            _ => return Err(Problem::at(rest, "invalid format specifier in expression")),
        };
        if has_0x && !matches!(letter, Some('x' | 'X')) {
            return Err(Problem::at(flags, "alternate form only supported for hex values"));
        }
        skip_blanks(&mut rest);
        if !rest.is_empty() {
            return Err(Problem::at(rest, INVALID));
        }
        Ok((letter.map(|letter| Self { letter, precision, has_0x }), precision))
    }

    /// An expression that matches any number in this format.
    pub(crate) fn wildcard(self) -> String {
        let (sign, letters) = match self.letter {
            'd' => ("-?", ""),
            'x' => ("", "a-f"),
            'X' => ("", "A-F"),
            _ => ("", ""),
        };
        let (prefix, digit) = (self.prefix(), format!("[0-9{letters}]"));
        match self.precision {
            0 => format!("{sign}{prefix}{digit}+"),
            precision => format!("{sign}{prefix}([1-9{letters}]{digit}*)?{digit}{{{precision}}}"),
        }
    }

    /// The text of `value`, unless it is negative and the format has no sign.
    pub(crate) fn write(self, value: &BigInt) -> Option<String> {
        let sign = match (value.sign(), self.letter) {
            (Sign::Minus, 'd') => "-",
            (Sign::Minus, _) => return None,
            _ => "",
        };
        let mut digits = value.magnitude().to_str_radix(self.radix());
        if self.letter == 'X' {
            digits.make_ascii_uppercase();
        }
        let zeros = "0".repeat((self.precision as usize).saturating_sub(digits.len()));
        Some([sign, self.prefix(), &zeros, &digits].concat())
    }

    /// The value of a text that the wildcard matched.
    pub(crate) fn read(self, text: &[u8]) -> Option<BigInt> {
        BigInt::parse_bytes(text.get(self.prefix().len()..)?, self.radix())
    }

    fn prefix(self) -> &'static str {
        if self.has_0x { "0x" } else { "" }
    }

    fn radix(self) -> u32 {
        if matches!(self.letter, 'x' | 'X') { 16 } else { 10 }
    }
}
