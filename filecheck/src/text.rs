//! Bytes: making files canonical, reading them piece by piece, and finding places in them.
//!
//! A place in a check file is a slice of its text, and an offset is worked out only for display.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memmem};

/// Makes every CRLF an LF and, unless `keep_blanks` is set, every run of spaces and tabs one space.
pub(crate) fn canonicalize(text: &mut Vec<u8>, keep_blanks: bool) {
    if memchr(b'\r', text).is_some() {
        let mut kept = 0;
        for at in 0..text.len() {
            text[kept] = text[at];
            kept += usize::from(!text[at..].starts_with(b"\r\n"));
        }
        text.truncate(kept);
    }
    if !keep_blanks {
        collapse_blanks(text);
    }
}

/// Works in place on eight bytes at a time, since this is most of the work for a short call.
fn collapse_blanks(text: &mut Vec<u8>) {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    const LOW_BITS: u64 = 0x7f * EACH_BYTE;
    for byte in text.iter_mut() {
        *byte = if *byte == b'\t' { b' ' } else { *byte };
    }
    let (mut kept, mut at, mut follows_space) = (0, 0, 0);
    while let Some(&bytes) = text[at..].first_chunk() {
        let mut word = u64::from_le_bytes(bytes);
        let other = word ^ (u64::from(b' ') * EACH_BYTE);
        // The lowest bit of each byte that is a space, and then of each that also follows one.
        let spaces = !(((other & LOW_BITS) + LOW_BITS) | other | LOW_BITS) >> 7;
        let mut spare = spaces & (spaces << 8 | follows_space);
        let mut length = 8;
        while spare != 0 {
            let below = (spare - 1) & !spare;
            word = (word & below) | (word >> 8 & !below);
            spare = (spare & (spare - 1)) >> 8;
            length -= 1;
        }
        text[kept..kept + 8].copy_from_slice(&word.to_le_bytes());
        (kept, at, follows_space) = (kept + length, at + 8, spaces >> 56);
    }
    for at in at..text.len() {
        text[kept] = text[at];
        kept += usize::from(text[kept] != b' ' || !text[..kept].ends_with(b" "));
    }
    text.truncate(kept);
}

/// The first occurrence of `needle`, which is not empty.
pub(crate) fn find_bytes(text: &[u8], needle: &[u8]) -> Option<usize> {
    // A match is usually a few bytes away, nearer than it takes to prepare a proper search.
    let mut from = 0;
    for _ in 0..8 {
        from += memchr(needle[0], &text[from..])?;
        if text[from..].starts_with(needle) {
            return Some(from);
        }
        from += 1;
    }
    Some(from + memmem::find(&text[from..], needle)?)
}

/// The ends of the line breaks in `text`. LF, a lone CR and the two together are one break each.
pub(crate) fn line_breaks(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        from += memchr2(b'\n', b'\r', &text[from..])?;
        from += if matches!(text[from..], [b'\n', b'\r', ..] | [b'\r', b'\n', ..]) { 2 } else { 1 };
        Some(from)
    })
}

pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Steps past `expected` if `rest` starts with it.
pub(crate) fn eat(rest: &mut &[u8], expected: &[u8]) -> bool {
    rest.strip_prefix(expected).map(|tail| *rest = tail).is_some()
}

pub(crate) fn take_while<'a>(rest: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len()));
    taken
}

pub(crate) fn skip_blanks(rest: &mut &[u8]) {
    take_while(rest, is_blank);
}

pub(crate) fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)]
}

/// The text before and after the first `separator`.
pub(crate) fn split_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    text.iter().position(|&byte| byte == separator).map(|at| (&text[..at], &text[at + 1..]))
}

/// Where `part` starts, if it is a slice of `whole`.
pub(crate) fn offset_in(whole: &[u8], part: &[u8]) -> Option<usize> {
    part.as_ptr().addr().checked_sub(whole.as_ptr().addr()).filter(|&offset| offset <= whole.len())
}

/// Where each line of a text starts. Lines count from 0, and a last LF starts one more.
pub(crate) struct Lines {
    starts: Vec<usize>,
    length: usize,
}

impl Lines {
    pub(crate) fn new(text: &[u8]) -> Self {
        let starts = std::iter::once(0).chain(memchr_iter(b'\n', text).map(|at| at + 1)).collect();
        Self { starts, length: text.len() }
    }

    /// How many lines hold anything, if only an LF.
    pub(crate) fn count(&self) -> usize {
        self.starts.len() - usize::from(self.starts.last() == Some(&self.length))
    }

    pub(crate) fn containing(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// A line with its LF.
    pub(crate) fn span(&self, line: usize) -> Range<usize> {
        let start = |line| self.starts.get(line).copied().unwrap_or(self.length);
        start(line)..start(line + 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn blanks_collapse_wherever_words_divide_them(text in "[a!\u{a0} \t\r\n]{0,40}") {
            let mut expected = text.replace("\r\n", "\n").replace('\t', " ").into_bytes();
            expected.dedup_by(|next, last| *next == b' ' && *last == b' ');
            let mut actual = text.into_bytes();
            super::canonicalize(&mut actual, false);
            prop_assert_eq!(actual, expected);
        }
    }
}
