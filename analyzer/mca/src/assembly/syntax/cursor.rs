//! A position in one statement. Blanks and block comments between tokens are skipped.

use std::ops::Range;

use crate::assembly::statements::string_length;
use crate::assembly::{Mistake, Result};

pub(in crate::assembly) struct Cursor<'a> {
    /// Ends where the statement does.
    text: &'a [u8],
    /// Always at a token or at the end.
    position: usize,
    /// Where the last token ended.
    last_end: usize,
}

pub(in crate::assembly) fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'@' | b'?' | 0x80..)
}

fn is_stray(character: char) -> bool {
    character.is_control() || !character.is_ascii() && !character.is_alphanumeric()
}

impl<'a> Cursor<'a> {
    pub(in crate::assembly) fn new(text: &'a [u8], statement: Range<usize>) -> Self {
        let mut cursor = Self { text: &text[..statement.end], position: statement.start, last_end: 0 };
        cursor.advance(0);
        cursor
    }

    pub(in crate::assembly) fn position(&self) -> usize {
        self.position
    }

    pub(in crate::assembly) fn rewind(&mut self, position: usize) {
        self.position = position;
    }

    /// The tokens that were read from `start` on.
    pub(in crate::assembly) fn since(&self, start: usize) -> Range<usize> {
        start..self.last_end.max(start)
    }

    pub(in crate::assembly) fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    pub(in crate::assembly) fn is_done(&self) -> bool {
        self.position == self.text.len()
    }

    pub(in crate::assembly) fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    /// Passes a token of `length` bytes.
    pub(super) fn advance(&mut self, length: usize) {
        self.position += length;
        self.last_end = self.position;
        loop {
            self.position += match self.rest() {
                [b' ' | b'\t' | 0x0c, ..] => 1,
                [b'/', b'*', rest @ ..] => match memchr::memmem::find(rest, b"*/") {
                    Some(length) => length + 4,
                    None => return,
                },
                _ => return,
            };
        }
    }

    pub(in crate::assembly) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token.as_bytes());
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    pub(in crate::assembly) fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    pub(in crate::assembly) fn expected(&self, what: &str) -> Mistake {
        let next = self.rest().utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let message = match (self.rest(), next) {
            ([b'/', b'*', ..], _) => "this comment is never closed".into(),
            (_, Some(next)) if is_stray(next) => {
                format!("expected {what}, not the character U+{:04X}", u32::from(next))
            }
            _ => format!("expected {what}"),
        };
        Mistake::new(self.position..self.position, message)
    }

    /// A name or a number.
    pub(in crate::assembly) fn word(&mut self) -> Option<(&'a str, Range<usize>)> {
        let bytes = &self.rest()[..self.rest().iter().take_while(|&&byte| is_in_word(byte)).count()];
        // A no-break space or a typeset minus, as pasted from a page, must not pass for part of a name.
        let word = std::str::from_utf8(bytes).ok()?.split(is_stray).next().filter(|word| !word.is_empty())?;
        let (start, length) = (self.position, word.len());
        self.advance(length);
        Some((word, start..start + length))
    }

    /// Passes a word that is `keyword` in any case.
    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        let (word, rest) = self.rest().split_at_checked(keyword.len()).unwrap_or_default();
        let is_next = word.eq_ignore_ascii_case(keyword.as_bytes())
            && !rest.first().is_some_and(|&byte| is_in_word(byte));
        if is_next {
            self.advance(keyword.len());
        }
        is_next
    }

    /// A symbol's name, which may be in quotes.
    pub(in crate::assembly) fn name(&mut self) -> Option<&'a str> {
        if self.peek() != Some(b'"') {
            return self.word().map(|(word, _)| word);
        }
        let quoted = &self.rest()[..string_length(self.rest())];
        let name = std::str::from_utf8(quoted[1..].strip_suffix(b"\"")?).ok()?;
        self.advance(quoted.len());
        Some(name)
    }

    /// What the braces that are next hold, in lower case and without blanks.
    pub(super) fn braces(&mut self) -> Result<(String, Range<usize>)> {
        let start = self.position;
        let length = memchr::memchr(b'}', self.rest())
            .ok_or(Mistake::new(start..start, "this '{' is never closed"))?;
        let inside =
            String::from_utf8_lossy(&self.rest()[1..length]).replace([' ', '\t'], "").to_ascii_lowercase();
        self.advance(length + 1);
        Ok((inside, self.since(start)))
    }
}
