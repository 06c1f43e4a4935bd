//! The marks that events leave under the lines of the input.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{CYAN, GREEN, MAGENTA, RED};
use crate::checks::{Check, Kind, Shape};
use crate::report::{Entry, File, Report};
use crate::verify::Outcome;

/// One result of one check, or a note on it.
pub(super) struct Mark {
    pub(super) label: String,
    pub(super) lead: u8,
    pub(super) color: &'static str,
    pub(super) note: Vec<u8>,
    pub(super) is_error: bool,
    pub(super) is_good_match: bool,
    /// The line and column of its first byte, and of the byte after it.
    start: (usize, usize),
    end: (usize, usize),
}

/// The part of a mark that lies under one line.
pub(super) struct Underline<'m> {
    pub(super) mark: &'m Mark,
    pub(super) is_first: bool,
    /// It stops at the end of the line, whatever this says.
    pub(super) columns: Range<usize>,
}

impl Mark {
    /// The lines that it lies under.
    pub(super) fn lines(&self) -> Range<usize> {
        let ((first, _), (last, end)) = (self.start, self.end);
        let ends_with_break = last > first && end == 0;
        first..last + usize::from(!ends_with_break)
    }

    fn under(&self, line: usize) -> Underline<'_> {
        let ((first, start), (last, end)) = (self.start, self.end);
        let start = if line == first { start } else { 0 };
        // An empty range marks the byte after it.
        let end = if line == last { end.max(start + 1) } else { usize::MAX };
        Underline { mark: self, is_first: line == first, columns: start..end }
    }
}

/// Goes down the input with the marks that are open, so that the lines left out cost nothing.
pub(super) struct Underlines<'m> {
    marks: &'m [Mark],
    /// The indices of the marks that start further down, the nearest last.
    waiting: Vec<usize>,
    open: BTreeSet<usize>,
}

impl<'m> Underlines<'m> {
    pub(super) fn new(marks: &'m [Mark]) -> Self {
        let mut waiting: Vec<_> = (0..marks.len()).collect();
        waiting.sort_by_key(|&index| Reverse(marks[index].start));
        Self { marks, waiting, open: BTreeSet::new() }
    }

    /// Those under `line`, which must not lie above the last one asked for.
    pub(super) fn under(&mut self, line: usize) -> Vec<Underline<'m>> {
        while let Some(index) = self.waiting.pop_if(|index| self.marks[*index].lines().start <= line) {
            self.open.insert(index);
        }
        self.open.retain(|&index| self.marks[index].lines().contains(&line));
        self.open.iter().map(|&index| self.marks[index].under(line)).collect()
    }
}

/// The marks of all entries, in the order in which they happened.
pub(super) fn marks(entries: &[Entry<'_>], input: &File<'_>, report: &Report<'_>) -> Vec<Mark> {
    let position = |offset| {
        let line = input.lines().containing(offset);
        // A lone CR starts the columns again, though not a new line.
        let before = &input.source.text[input.lines().span(line).start..offset];
        (line, before.len() - memchr::memrchr(b'\r', before).map_or(0, |at| at + 1))
    };
    let mut marks = Vec::new();
    let mut by_check: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for entry in entries {
        let (event, label) = (&entry.event, label(entry.event.check, report));
        let (lead, color, headline) = style(&event.outcome);
        let mut add = |span: Range<usize>, lead, color, note, is_result: bool| {
            by_check.entry(event.check.text.as_ptr()).or_default().push(marks.len());
            let (is_error, is_good_match) =
                ([RED, MAGENTA].contains(&color), matches!(event.outcome, Outcome::Found));
            let (start, end) = (position(span.start), position(span.end));
            // A note with no extent gets no marker, which would seem to say where a value matched.
            let lead = if start == end && !is_result { b' ' } else { lead };
            marks.push(Mark { label: label.clone(), lead, color, note, is_error, is_good_match, start, end });
        };
        add(event.span.clone(), lead, color, headline.into(), true);
        if let Outcome::Unresolved(problems) = &event.outcome {
            for problem in problems {
                add(event.span.start..event.span.start, lead, color, problem.message.clone(), false);
            }
        }
        for (span, note) in entry.notes() {
            add(span, lead, color, note, false);
        }
        if let Some(at) = entry.intended {
            add(at..at, b'?', MAGENTA, "possible intended match".into(), true);
        }
    }
    for indices in by_check.into_values().filter(|indices| indices.len() > 1) {
        for (ordinal, index) in indices.into_iter().enumerate() {
            marks[index].label += &format!("'{ordinal}");
        }
    }
    marks
}

fn style(outcome: &Outcome<'_>) -> (u8, &'static str, &'static str) {
    match outcome {
        Outcome::Found => (b'^', GREEN, ""),
        Outcome::Overlaps(_) => (b'!', CYAN, "discard: overlaps earlier match"),
        Outcome::Absent => (b'X', GREEN, ""),
        Outcome::Misplaced(_) => (b'!', RED, "error: match on wrong line"),
        Outcome::Excluded => (b'!', RED, "error: no match expected"),
        Outcome::Missing => (b'X', RED, "error: no match found"),
        Outcome::Unresolved(_) => (b'X', RED, "error: match failed for invalid pattern"),
    }
}

/// Such as `next:12`, or `not:imp1` for the first implicit NOT.
fn label(check: &Check<'_>, report: &Report<'_>) -> String {
    let kind = match (&check.shape, check.kind) {
        (Shape::End, _) => "eof".into(),
        (_, Kind::Plain) => "check".into(),
        (_, kind) => kind.suffix()[1..].to_ascii_lowercase(),
    };
    match report.locate(check.text) {
        (0, at) => format!("{kind}:{}", report.check_file().lines().containing(at) + 1),
        (file, _) => format!("{kind}:imp{}", file - 1),
    }
}
