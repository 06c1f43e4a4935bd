//! The diff as text: each failure between the input's lines around it.

use std::fmt::Write;
use std::ops::Range;

use super::align::{Alignment, Placed, Placement};
use super::fit::Marked;
use crate::checks::{Check, Kind};
use crate::report::File;
use crate::text::offset_in;

/// How many lines of input stand around a failure, and how many unexpected ones are shown in a row.
const CONTEXT: usize = 1;
const MOST_EXTRA: usize = 10;
/// A longer line is cut down to the part around its first mark.
const MOST_COLUMNS: usize = 200;

const RED: &str = "31";
const GREEN: &str = "32";
const CYAN: &str = "36";
const DIM: &str = "2";

pub(super) struct View<'a> {
    pub(super) checks: &'a File<'a>,
    pub(super) input: &'a File<'a>,
    pub(super) alignment: &'a Alignment<'a>,
}

/// A failure, with the label of its block.
pub(super) struct Failure<'a> {
    pub(super) placed: &'a Placement<'a>,
    label: Option<&'a Check<'a>>,
    /// The input's lines that it shows. With none, it stands before the first of this range.
    lines: Range<usize>,
}

impl<'a> View<'a> {
    /// The failures, in the order of the input.
    pub(super) fn failures(&self) -> Vec<Failure<'a>> {
        let (mut failures, mut labels) = (Vec::new(), Vec::new());
        for placed in &self.alignment.placements {
            let line = self.input.lines().containing(placed.span.start);
            let lines = match placed.result {
                Placed::Missing { .. } | Placed::Unresolved(_) if placed.span.is_empty() => {
                    let next = self.input.lines().count().min(line + usize::from(placed.span.start > 0));
                    next..next
                }
                Placed::Matched => placed.extra.clone(),
                _ if placed.extra.is_empty() => line..line + 1,
                _ => placed.extra.start..line + 1,
            };
            if placed.check.kind == Kind::Label {
                labels.push(placed.check);
            }
            if placed.is_failure() {
                // The NOTs before a label are placed after it.
                let label = labels.iter().rfind(|label| self.line_of(label) <= self.line_of(placed.check));
                failures.push(Failure { placed, label: label.copied(), lines });
            }
        }
        failures.sort_by_key(|failure| failure.lines.start);
        failures
    }

    /// The line of a check, from 1. An implicit NOT has none.
    pub(super) fn line_of(&self, check: &Check<'_>) -> Option<usize> {
        offset_in(&self.checks.source.text, check.text).map(|at| self.checks.lines().containing(at) + 1)
    }

    /// Shows the first `most` of the failures, and counts the rest.
    pub(super) fn render(&self, failures: &[Failure<'_>], most: usize, color: bool) -> String {
        let mut page = self.page(color);
        let (file, input) =
            (printable(self.checks.source.name.as_bytes()), printable(self.input.source.name.as_bytes()));
        let count = match failures.len() {
            1 => "1 check fails".into(),
            count => format!("{count} checks fail"),
        };
        let (expected, actual) = (page.painted(RED, "- expected"), page.painted(GREEN, "+ actual"));
        let _ = writeln!(
            page.out,
            "{} {count} on {input} ({expected}, {actual})",
            page.painted("1;31", "error:")
        );

        let shown = &failures[..failures.len().min(most)];
        let is_near = |last: &Failure<'_>, next: &Failure<'_>| {
            next.lines.start <= last.lines.end + 2 * CONTEXT && self.label(last) == self.label(next)
        };
        for hunk in shown.chunk_by(is_near) {
            let place =
                self.line_of(hunk[0].placed.check).map_or(file.clone(), |line| format!("{file}:{line}"));
            let label =
                self.label(&hunk[0]).map(|label| format!(" after {}", printable(label))).unwrap_or_default();
            let _ = writeln!(page.out, "{}{label}", page.painted(CYAN, &format!("{place}:")));
            let mut next = hunk[0].lines.start.saturating_sub(CONTEXT);
            for failure in hunk {
                self.context(&mut page, next..failure.lines.start);
                self.failure(&mut page, failure);
                next = next.max(failure.lines.end);
            }
            self.context(&mut page, next..self.input.lines().count().min(next + CONTEXT));
        }
        if let left @ 1.. = failures.len() - shown.len() {
            let _ = writeln!(page.out, "and {left} more, which `FileCheck --diff` shows");
        }
        if self.alignment.stop.is_some() {
            page.out += "The later checks were not compared, since that would take too long.\n";
        }
        page.out
    }

    /// One failure by itself, for an annotation on its line.
    pub(super) fn message(&self, failure: &Failure<'_>) -> String {
        let mut page = self.page(false);
        let _ = writeln!(page.out, "{} fails on {}", failure.placed.check.name(), self.input.source.name);
        self.failure(&mut page, failure);
        page.out.trim_end().to_owned()
    }

    fn label(&self, failure: &Failure<'a>) -> Option<&'a [u8]> {
        failure.label.filter(|&label| !std::ptr::eq(label, failure.placed.check)).map(|label| label.text)
    }

    fn page(&self, color: bool) -> Page {
        let width = |file: &File<'_>| file.lines().count().to_string().len();
        Page { out: String::new(), color, widths: [width(self.checks), width(self.input)] }
    }

    fn failure(&self, page: &mut Page, failure: &Failure<'_>) {
        let Placement { check, result, span, extra, expected } = failure.placed;
        let (name, line) = (check.name(), self.input.lines().containing(span.start));
        let numbers = [self.line_of(check), None];
        for line in extra.clone().take(MOST_EXTRA) {
            page.row([None, Some(line + 1)], '+', &self.line(line, None));
        }
        if let left @ 1.. = extra.len().saturating_sub(MOST_EXTRA) {
            page.note(&format!("and {left} more"));
        }
        if !matches!(result, Placed::Matched) {
            page.row(numbers, '-', expected);
        }
        let found = |page: &mut Page| page.row([None, Some(line + 1)], '+', &self.line(line, Some(span)));
        match result {
            Placed::Matched => {
                page.note(&format!("{name} on line {} allows no line before it", numbers[0].unwrap_or(0)));
            }
            Placed::Changed { actual, values, .. } => {
                let start = span.start - self.input.lines().span(line).start;
                let marks = actual.marks.iter().map(|mark| start + mark.start..start + mark.end).collect();
                page.row([None, Some(line + 1)], '+', &Marked { marks, ..self.line(line, None) });
                for (source, value) in values {
                    page.note(&format!("{} is \"{}\"", printable(source), printable(value)));
                }
            }
            Placed::Missing { earlier: Some(at) } => {
                let line = self.input.lines().containing(*at) + 1;
                page.note(&format!("{name} matches line {line}, which is out of order or taken"));
            }
            Placed::Missing { .. } if check.kind == Kind::Empty => {
                page.note(&format!("{name} wants an empty line"))
            }
            Placed::Missing { .. } if matches!(check.kind, Kind::Next | Kind::Same) => {}
            Placed::Missing { .. } => page.note(&format!("{name} finds no line like this from here on")),
            Placed::Misplaced => {
                found(page);
                page.note(&format!("{name} matches first on the line of the previous match"));
            }
            Placed::Excluded => {
                found(page);
                page.note(&format!("{name} forbids this"));
            }
            Placed::TooFew(count) => {
                found(page);
                page.note(&format!("{name} matches {count} of {} times", check.count()));
            }
            Placed::Unresolved(reason) => {
                self.context(page, line..failure.lines.end.min(line + usize::from(!span.is_empty())));
                page.note(&printable(reason));
            }
        }
    }

    fn context(&self, page: &mut Page, lines: Range<usize>) {
        lines.for_each(|line| page.row([None, Some(line + 1)], ' ', &self.line(line, None)));
    }

    /// A line of the input, with the part of it in `span` marked.
    fn line(&self, line: usize, span: Option<&Range<usize>>) -> Marked {
        let whole = self.input.lines().span(line);
        let text = &self.input.source.text[whole.clone()];
        let marks = span.map(|span| span.start - whole.start..span.end - whole.start);
        Marked { text: text.strip_suffix(b"\n").unwrap_or(text).to_vec(), marks: marks.into_iter().collect() }
    }
}

struct Page {
    out: String,
    color: bool,
    /// The widths of the columns that number the checks and the input.
    widths: [usize; 2],
}

impl Page {
    /// Writes a line. Its marks are shown in reverse video, or else by carets on a row below.
    fn row(&mut self, numbers: [Option<usize>; 2], sign: char, line: &Marked) {
        let indent = line.text.len() - line.text.trim_ascii_start().len();
        let first_mark = line.marks.first().map_or(indent, |mark| mark.start);
        let is_long = line.text.len() > MOST_COLUMNS;
        let start = if is_long { first_mark.saturating_sub(MOST_COLUMNS / 4) } else { 0 };
        // An indent of one is what canonical blanks leave, and patterns have none.
        let start = if indent == 1 { start.max(first_mark.min(1)) } else { start };
        let end = line.text.len().min(start + MOST_COLUMNS);

        let (mut text, mut carets) = (String::new(), String::new());
        let mut push = |part: &str, is_marked: bool| {
            let [on, off] = if is_marked && self.color { ["\x1b[7m", "\x1b[27m"] } else { [""; 2] };
            text.extend([on, part, off]);
            carets += &(if is_marked { "^" } else { " " }).repeat(part.chars().count());
        };
        push(if start > 1 { "..." } else { "" }, false);
        let mut at = start;
        for mark in line.marks.iter().map(|mark| mark.start.clamp(start, end)..mark.end.clamp(start, end)) {
            push(&printable(&line.text[at..mark.start]), false);
            push(&printable(&line.text[mark.clone()]), true);
            at = mark.end;
        }
        push(&printable(&line.text[at..end]), false);
        push(if end < line.text.len() { "..." } else { "" }, false);

        let row = format!("{sign} {text}");
        let row = match sign {
            '-' => self.painted(RED, &row),
            '+' => self.painted(GREEN, &row),
            _ => row,
        };
        self.write(numbers, &row);
        // Where all differs, the sign says so.
        if !self.color && carets.contains('^') && carets.trim().len() < text.trim().chars().count() {
            self.write([None, None], &format!("  {carets}"));
        }
    }

    fn note(&mut self, text: &str) {
        self.write([None, None], &format!("= {text}"));
    }

    fn write(&mut self, numbers: [Option<usize>; 2], row: &str) {
        let [check, input] =
            numbers.map(|number| number.map(|number| number.to_string()).unwrap_or_default());
        let margin =
            self.painted(DIM, &format!("  {check:>0$} {input:>1$} |", self.widths[0], self.widths[1]));
        let _ = writeln!(self.out, "{}", format!("{margin} {row}").trim_end());
    }

    fn painted(&self, code: &str, text: &str) -> String {
        if self.color { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

/// The text with its control characters escaped, so that it cannot drive a terminal.
fn printable(text: &[u8]) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    String::from_utf8_lossy(text).chars().map(escape).collect()
}
