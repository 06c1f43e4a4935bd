//! `--dump-input`: the input, with each check's results marked under its lines.

mod marks;

use std::io::Write;
use std::ops::Range;

use super::{Entry, File, MOST_BYTES, Report};
use marks::{Mark, Underline, Underlines};

const GREY: &str = "\x1b[0;1;30m";
const RED: &str = "\x1b[0;1;31m";
const GREEN: &str = "\x1b[0;1;32m";
const MAGENTA: &str = "\x1b[0;1;35m";
const CYAN: &str = "\x1b[0;1;36m";
const ON_CYAN: &str = "\x1b[0;1;46m";
const BOLD: &str = "\x1b[1m";
const RESET: &str = "\x1b[0m";

/// The height of the dots that stand for the lines left out.
const ELLIPSIS_ROWS: usize = 3;

/// Which lines are shown, with their context. Of several, the last in this order wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Filter {
    /// Lines on which an error's mark starts
    Error,
    /// Lines on which any mark starts
    Annotation,
    /// Lines with any part of a mark
    AnnotationFull,
    /// All lines
    All,
}

pub(crate) struct Dump<'a> {
    pub(crate) check_name: &'a str,
    pub(crate) filter: Filter,
    pub(crate) context: usize,
    /// Whether the good matches are among the entries, so that the rest of the input can be tinted.
    pub(crate) has_matches: bool,
}

impl Dump<'_> {
    pub(crate) fn write(&self, entries: &[Entry<'_>], input: &File<'_>, report: &mut Report<'_>) {
        let marks = marks::marks(entries, input, report);
        let number_width = input.lines().count().to_string().len();
        let margin = 3 + marks.iter().map(|mark| mark.label.len()).fold(number_width, usize::max);
        let line_count = marks.iter().map(|mark| mark.lines().end).fold(input.lines().count(), usize::max);

        let mut page = Page { out: &mut report.out, color: report.color, margin };
        let _ = write!(
            page.out,
            "\nInput file: {}\nCheck file: {}\n\n\
             -dump-input=help explains the following input dump.\n\nInput was:\n<<<<<<\n",
            input.source.name, self.check_name
        );
        page.paint(BOLD);
        page.paint(RESET);
        let (mut underlines, mut next) = (Underlines::new(&marks), 0);
        let write_line = |page: &mut Page<'_>, line, underlines: &[Underline<'_>]| {
            let text = &input.source.text[input.lines().span(line)];
            page.line(line, text, self.has_matches.then_some(underlines));
            underlines.iter().for_each(|underline| page.underline(underline, text.len()));
        };
        for shown in self.shown(&marks, line_count).into_iter().chain(std::iter::once(line_count..line_count))
        {
            // Lines are left out only where the dots take fewer rows.
            let skipped: Vec<_> = (next..shown.start)
                .take(ELLIPSIS_ROWS + 1)
                .map(|line| (line, underlines.under(line)))
                .collect();
            if skipped.iter().map(|(_, under)| 1 + under.len()).sum::<usize>() > ELLIPSIS_ROWS {
                page.ellipsis();
            } else {
                skipped.iter().for_each(|(line, under)| write_line(&mut page, *line, under));
            }
            for line in next.max(shown.start)..shown.end {
                write_line(&mut page, line, &underlines.under(line));
                if page.is_full() {
                    return;
                }
            }
            next = next.max(shown.end);
        }
        page.out.extend_from_slice(b">>>>>>\n");
    }

    /// The lines that pass the filter, with their context, in the order of their starts.
    fn shown(&self, marks: &[Mark], line_count: usize) -> Vec<Range<usize>> {
        let passing = marks.iter().filter_map(|mark| match (self.filter, mark.lines()) {
            (Filter::Error, _) if !mark.is_error => None,
            (Filter::Error | Filter::Annotation, lines) => Some(lines.start..lines.start + 1),
            (Filter::AnnotationFull | Filter::All, lines) => Some(lines),
        });
        let around = passing.map(|lines| {
            lines.start.saturating_sub(self.context)..line_count.min(lines.end.saturating_add(self.context))
        });
        let mut shown: Vec<_> = around.chain((self.filter == Filter::All).then_some(0..line_count)).collect();
        shown.sort_by_key(|lines| lines.start);
        shown
    }
}

struct Page<'a> {
    out: &'a mut Vec<u8>,
    color: bool,
    /// The width of the column of line numbers and labels.
    margin: usize,
}

impl Page<'_> {
    /// Writes a line of input. With `matches`, all that no good match covers is tinted.
    fn line(&mut self, line: usize, text: &[u8], matches: Option<&[Underline<'_>]>) {
        self.paint(GREY);
        let _ = write!(self.out, "{:>1$}: ", line + 1, self.margin);
        self.paint(RESET);
        self.paint(BOLD);
        let matches = matches.filter(|_| self.color);
        if matches.is_some() {
            self.paint(ON_CYAN);
        }
        let mut was_matched = false;
        for (column, &byte) in text.iter().enumerate() {
            let covers = |under: &Underline<'_>| under.mark.is_good_match && under.columns.contains(&column);
            let is_matched = matches.is_some_and(|matches| matches.iter().any(covers));
            if std::mem::replace(&mut was_matched, is_matched) != is_matched {
                self.paint(if is_matched { RESET } else { ON_CYAN });
            }
            self.out.push(if byte == b'\n' { b' ' } else { byte });
        }
        self.paint(RESET);
        self.out.push(b'\n');
    }

    fn underline(&mut self, underline: &Underline<'_>, line_width: usize) {
        if self.is_full() {
            return;
        }
        let Underline { mark, is_first, columns } = underline;
        self.paint(mark.color);
        let _ = write!(self.out, "{:1$}  ", mark.label, self.margin);
        let origin = self.out.len();
        self.pad(origin + columns.start, b' ');
        self.out.push(if *is_first { mark.lead } else { b'~' });
        self.pad(origin + columns.end.min(line_width), b'~');
        if *is_first && !mark.note.is_empty() {
            self.pad(origin + line_width, b' ');
            self.out.push(b' ');
            self.out.extend_from_slice(&mark.note);
        }
        self.out.push(b'\n');
        self.paint(RESET);
    }

    fn ellipsis(&mut self) {
        for _ in 0..ELLIPSIS_ROWS {
            self.paint(GREY);
            let _ = write!(self.out, "{:>1$}", ".", self.margin);
            self.paint(RESET);
            self.out.push(b'\n');
        }
    }

    fn is_full(&self) -> bool {
        self.out.len() > MOST_BYTES
    }

    fn pad(&mut self, length: usize, byte: u8) {
        self.out.resize(self.out.len().max(length), byte);
    }

    fn paint(&mut self, code: &str) {
        if self.color {
            self.out.extend_from_slice(code.as_bytes());
        }
    }
}

/// The text of `--dump-input=help`. Tests match its first and last lines, so those are LLVM's.
pub(crate) fn write_help(color: bool) -> String {
    let paint = |code: &str, text: &str| if color { [code, text, RESET].concat() } else { text.to_owned() };
    let colors = [
        (GREEN, "success"),
        (RED, "error"),
        (MAGENTA, "fuzzy match"),
        (CYAN, "discarded match"),
        (ON_CYAN, "unmatched input"),
    ];
    format!(
        "{}  - colors {}\n",
        include_str!("help.txt"),
        colors.map(|(code, text)| paint(code, text)).join(", ")
    )
}
