//! Text that is laid out in columns.

use std::fmt::{self, Display, Write};

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) text: String,
    /// The column at `measured`, a position in the text.
    column: usize,
    measured: usize,
}

/// A number rounded half up to a number of decimals.
pub(crate) struct Rounded(pub(crate) f64, pub(crate) u32);

impl Page {
    pub(crate) fn add(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    pub(crate) fn show(&mut self, value: impl Display) -> &mut Self {
        let _ = write!(self.text, "{value}");
        self
    }

    /// Pads to a column, with one space at least.
    pub(crate) fn at(&mut self, column: usize) -> &mut Self {
        let mut unmeasured = &self.text.as_bytes()[self.measured..];
        if let Some(line_end) = unmeasured.iter().rposition(|&byte| byte == b'\n') {
            (self.column, unmeasured) = (0, &unmeasured[line_end + 1..]);
        }
        for &byte in unmeasured {
            self.column += match byte {
                // As LLVM counts, a tab at a tab stop has no width.
                b'\t' => (8 - self.column % 8) % 8,
                0x80..0xc0 => 0,
                _ => 1,
            };
        }
        const SPACES: &str = "                                                                ";
        let mut padding = column.saturating_sub(self.column).max(1);
        self.column += padding;
        while padding > 0 {
            let some = padding.min(SPACES.len());
            self.text.push_str(&SPACES[..some]);
            padding -= some;
        }
        self.measured = self.text.len();
        self
    }
}

impl Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A share of nothing, as C prints it on x86.
        if !self.0.is_finite() {
            return f.write_str(if self.0.is_nan() { "-nan" } else { "inf" });
        }
        let unit = 10u64.pow(self.1);
        let scaled = (self.0 * unit as f64 + 0.5) as u64;
        // Tables hold thousands of these, and `write!` would take most of their time.
        let (mut digits, mut start, mut rest) = ([b'.'; 24], 24, scaled);
        for place in (0..).take_while(|&place| place <= self.1 || scaled.checked_ilog10() >= Some(place)) {
            start -= if place == self.1 { 2 } else { 1 };
            digits[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        f.write_str(str::from_utf8(&digits[start..]).map_err(|_| fmt::Error)?)
    }
}

pub(super) fn percent(part: u64, whole: u64) -> f64 {
    part as f64 / whole as f64 * 100.0
}
