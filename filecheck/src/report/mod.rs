//! Saying what happened, byte for byte as LLVM does, since tools and tests parse it.

mod dump;
mod fuzzy;
mod messages;

use std::cell::OnceCell;
use std::io::Write;
use std::ops::Range;

use backlit_tool::{Message, Severity, Source};

pub(crate) use dump::{Dump, Filter, write_help};

use crate::checks::{CommandLine, Kind, Patterns};
use crate::problem::Problem;
use crate::text::{Lines, offset_in};
use crate::verify::{Event, Outcome};

/// Each message quotes a whole line, so a small call can have gigabytes to say.
const MOST_BYTES: usize = 128 << 20;

/// A file that messages point into. Its lines are indexed when the first one does.
pub(crate) struct File<'a> {
    pub(crate) source: &'a Source,
    lines: OnceCell<Lines>,
}

impl<'a> File<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { source, lines: OnceCell::new() }
    }

    pub(crate) fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.source.text))
    }
}

/// The text for standard error, under construction.
pub(crate) struct Report<'a> {
    pub(crate) out: Vec<u8>,
    pub(crate) color: bool,
    /// The check file, the definitions, and then each implicit NOT.
    files: Vec<File<'a>>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(check_file: &'a Source, command_line: &'a CommandLine, color: bool) -> Self {
        let sources = [check_file, &command_line.defines].into_iter().chain(&command_line.implicit_nots);
        Self { out: Vec::new(), color, files: sources.map(File::new).collect() }
    }

    pub(crate) fn check_file(&self) -> &File<'a> {
        &self.files[0]
    }

    /// Whether no more is to be said. The verdict does not depend on this.
    pub(crate) fn is_full(&self) -> bool {
        self.out.len() > MOST_BYTES
    }

    /// All that was said.
    pub(crate) fn finish(mut self) -> Vec<u8> {
        if self.is_full() {
            let _ =
                writeln!(self.out, "note: the messages stop here, at the limit of {} MB", MOST_BYTES >> 20);
        }
        self.out
    }

    pub(crate) fn problem(&mut self, problem: &Problem<'_>) {
        if let Some(place) = problem.place {
            self.about(place, Severity::Error, &problem.message);
        } else {
            self.out.extend_from_slice(&problem.message);
        }
        if problem.place.is_none() || problem.is_spaced {
            self.out.push(b'\n');
        }
    }

    /// Which of the files `place` lies in, and its offset there.
    fn locate(&self, place: &[u8]) -> (usize, usize) {
        let mut files = self.files.iter().enumerate();
        let found = files.find_map(|(index, file)| Some((index, offset_in(&file.source.text, place)?)));
        found.expect("every place is a slice of one of the files")
    }

    /// A message that points into the checks.
    fn about(&mut self, place: &[u8], severity: Severity, text: &[u8]) {
        if !self.is_full() {
            let (index, at) = self.locate(place);
            message(&self.files[index], at..at, severity, text).write(&mut self.out, self.color);
        }
    }

    /// A note that points into the input.
    fn note(&mut self, input: &File<'_>, span: Range<usize>, text: &[u8]) {
        if !self.is_full() {
            message(input, span, Severity::Note, text).write(&mut self.out, self.color);
        }
    }
}

fn message<'m>(file: &'m File<'_>, span: Range<usize>, severity: Severity, text: &'m [u8]) -> Message<'m> {
    Message { source: file.source, line: file.lines().containing(span.start) + 1, span, severity, text }
}

/// An event, with the guess that both the messages and the dump show for a failed search.
pub(crate) struct Entry<'a> {
    event: Event<'a>,
    intended: Option<usize>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(event: Event<'a>, patterns: &Patterns<'_>, input: &[u8]) -> Self {
        let is_failed_search = matches!(event.outcome, Outcome::Missing | Outcome::Unresolved(_));
        let intended = (is_failed_search && event.check.kind != Kind::Not)
            .then(|| fuzzy::intended_match(event.check, patterns, &input[event.span.clone()]))
            .flatten();
        Self { intended: intended.map(|offset| event.span.start + offset), event }
    }

    /// The notes on what was filled in and what was captured, with the input that each points to.
    fn notes(&self) -> impl Iterator<Item = (Range<usize>, Vec<u8>)> {
        let start = self.event.span.start;
        let fillings =
            self.event.fillings.iter().map(move |(text, value)| (start..start, filling_note(text, value)));
        let captures = self.event.captures.iter();
        fillings
            .chain(captures.map(|(name, span)| (span.clone(), [b"captured var \"", *name, b"\""].concat())))
    }
}

fn filling_note(text: &[u8], value: &[u8]) -> Vec<u8> {
    let mut note = b"with \"".to_vec();
    write_escaped(text, &mut note);
    note.extend_from_slice(b"\" equal to \"");
    // A backslash alone does not call for escapes, so that Windows paths stay readable.
    if value.iter().all(|byte| matches!(byte, b' '..=b'~') && *byte != b'"') {
        note.extend_from_slice(value);
        note.push(b'"');
    } else {
        write_escaped(value, &mut note);
        note.extend_from_slice(b"\" (escaped value)");
    }
    note
}

fn write_escaped(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        match byte {
            b'\\' | b'"' => out.extend([b'\\', byte]),
            b'\t' => out.extend(b"\\t"),
            b'\n' => out.extend(b"\\n"),
            b' '..=b'~' => out.push(byte),
            _ => drop(write!(out, "\\{byte:03o}")),
        }
    }
}
