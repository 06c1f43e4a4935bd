//! A file's text, and messages that point into it in LLVM's format.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{Error, read_file};

const TAB_STOP: usize = 8;

/// The bytes of an input, with the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    /// The path as the user wrote it, or `<stdin>`.
    pub name: String,
    /// The content.
    pub text: Vec<u8>,
}

/// How serious a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The work fails.
    Error,
    /// The work goes on.
    Warning,
    /// More about the message before.
    Note,
    /// A report of work that went well.
    Remark,
}

impl Severity {
    fn color(self) -> &'static str {
        match self {
            Self::Error => "\x1b[0;1;31m",
            Self::Warning => "\x1b[0;1;35m",
            Self::Note => "\x1b[0;1;30m",
            Self::Remark => "\x1b[0;1;34m",
        }
    }
}

impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Remark => "remark",
        })
    }
}

impl Source {
    /// Names a text.
    pub fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads the file at `path`, which must not depend on the current directory.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_file(path).map_err(|cause| Error::io("read", path, &cause))?;
        Ok(Self::new(path.display().to_string(), text))
    }

    /// The text of a TOML file.
    pub fn toml_text(&self) -> Result<&str, Error> {
        std::str::from_utf8(&self.text).map_err(|cause| {
            let at = cause.valid_up_to();
            self.error(at..at, "a TOML file must be saved as UTF-8")
        })
    }

    /// Reads the text as TOML.
    pub fn parse_toml<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let text = self.toml_text()?;
        toml::from_str(text).map_err(|cause| self.error(cause.span().unwrap_or(0..0), cause.message()))
    }

    /// The line and the column, both from 1, of a byte offset. It takes time linear in the offset.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let offset = offset.min(self.text.len());
        (self.line_counter().at(offset), self.column(offset))
    }

    /// For a caller that asks for the lines of many offsets, mostly in their order.
    pub fn line_counter(&self) -> LineCounter<'_> {
        LineCounter { text: &self.text, offset: 0, number: 1 }
    }

    /// The column, from 1, of a byte offset in the text.
    pub fn column(&self, offset: usize) -> usize {
        memchr::memrchr2(b'\n', b'\r', &self.text[..offset]).map_or(1 + offset, |at| offset - at)
    }

    /// An error about the bytes in `span`.
    pub fn error(&self, span: Range<usize>, message: impl Display) -> Error {
        Error::located(self.message(Severity::Error, span, message))
    }

    /// Three lines: `name:line:column: severity: message`, the source line, and a marker under `span`.
    pub fn message(&self, severity: Severity, span: Range<usize>, message: impl Display) -> Vec<u8> {
        let (line, _) = self.position(span.start);
        let mut out = Vec::new();
        Message { source: self, line, span, severity, text: message.to_string().as_bytes() }
            .write(&mut out, false);
        out
    }

    fn line_around(&self, offset: usize) -> Range<usize> {
        let (start, after) = (1 + offset - self.column(offset), &self.text[offset..]);
        start..offset + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())
    }
}

/// Numbers lines by counting from the last offset that was asked for, and not from the start of the file.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    number: usize,
}

impl LineCounter<'_> {
    /// The line, from 1, of a byte offset in the text. It may lie before the last one.
    pub fn at(&mut self, offset: usize) -> usize {
        let breaks =
            |from, to| memchr::memchr_iter(b'\n', self.text.get(from..to).unwrap_or_default()).count();
        self.number = self.number + breaks(self.offset, offset) - breaks(offset, self.offset);
        self.offset = offset;
        self.number
    }
}

/// A message in full, for a caller that prints many and so keeps its own index of lines.
pub struct Message<'a> {
    /// The file that it points into.
    pub source: &'a Source,
    /// The number of the line that `span` starts on.
    pub line: usize,
    /// The bytes to mark.
    pub span: Range<usize>,
    /// How serious it is.
    pub severity: Severity,
    /// What it says.
    pub text: &'a [u8],
}

impl Message<'_> {
    /// Appends the lines of [`Source::message`], in LLVM's colours if `color` is set.
    pub fn write(&self, out: &mut Vec<u8>, color: bool) {
        let Self { source, line, severity, .. } = self;
        let [bold, tint, green, reset] =
            if color { ["\x1b[1m", severity.color(), "\x1b[0;1;32m", "\x1b[0m"] } else { [""; 4] };
        let start = self.span.start.min(source.text.len());
        let shown = source.line_around(start);
        let column = 1 + start - shown.start;
        let _ = write!(out, "{bold}{}:{line}:{column}: {reset}{tint}{severity}: {reset}{bold}", source.name);
        out.extend_from_slice(self.text);
        let _ = write!(out, "\n{reset}");

        let mut marker = Vec::new();
        let shown_from = out.len();
        for at in shown.clone() {
            let (byte, width) = match source.text[at] {
                b'\t' => (b' ', TAB_STOP - (out.len() - shown_from) % TAB_STOP),
                byte => (byte, 1),
            };
            out.resize(out.len() + width, byte);
            match at.cmp(&start) {
                Ordering::Less => marker.resize(marker.len() + width, b' '),
                Ordering::Equal => marker.resize(marker.len() + width, b'^'),
                Ordering::Greater if at < self.span.end => marker.resize(marker.len() + width, b'~'),
                Ordering::Greater => {}
            }
        }
        if start == shown.end {
            marker.push(b'^');
        }
        out.push(b'\n');
        // Bytes and columns part ways outside ASCII, so LLVM leaves the marker out.
        if source.text[shown].is_ascii() {
            out.extend_from_slice(green.as_bytes());
            out.append(&mut marker);
            let _ = write!(out, "\n{reset}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, span: Range<usize>) -> String {
        Source::new("f", text).error(span, "bad").to_string()
    }

    #[test]
    fn marks_the_span_under_its_line() {
        assert_eq!(shown("one\r\ntwo three\r\n", 9..14), "f:2:5: error: bad\ntwo three\n    ^~~~~");
    }

    #[test]
    fn expands_tabs_so_that_the_marker_lines_up() {
        assert_eq!(shown("a\tb", 2..2), "f:1:3: error: bad\na       b\n        ^");
    }

    #[test]
    fn leaves_the_marker_out_where_bytes_are_not_columns() {
        assert_eq!(shown("é b", 3..4), "f:1:4: error: bad\né b");
    }

    #[test]
    fn counts_lines_in_either_direction() {
        let source = Source::new("f", "a\nb\r\n\nc");
        let mut lines = source.line_counter();
        assert_eq!([2, 6, 1, 5, 5].map(|offset| lines.at(offset)), [2, 4, 1, 3, 3]);
    }

    #[test]
    fn points_past_the_last_byte() {
        assert_eq!(shown("ab", 9..9), "f:1:3: error: bad\nab\n  ^");
    }
}
