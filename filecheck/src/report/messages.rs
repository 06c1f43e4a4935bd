//! The errors, remarks and notes for each event.

use backlit_tool::Severity;

use super::{Entry, File, Report};
use crate::checks::Kind;
use crate::text::line_breaks;
use crate::verify::{Event, Outcome};

impl Report<'_> {
    /// `traces` says whether successes get messages too. They do not when a dump can show them.
    pub(crate) fn entry(&mut self, entry: &Entry<'_>, input: &File<'_>, traces: bool) {
        let event = &entry.event;
        match &event.outcome {
            Outcome::Found | Outcome::Overlaps(_) | Outcome::Absent if !traces => return,
            Outcome::Misplaced(previous) if !traces => return self.misplaced(event, *previous, input),
            Outcome::Unresolved(problems) => problems.iter().for_each(|problem| self.problem(problem)),
            Outcome::Found | Outcome::Overlaps(_) | Outcome::Misplaced(_) => {
                self.search(event, Severity::Remark, true, input);
            }
            Outcome::Absent => self.search(event, Severity::Remark, false, input),
            Outcome::Excluded => self.search(event, Severity::Error, true, input),
            Outcome::Missing => self.search(event, Severity::Error, false, input),
        }
        for (span, note) in entry.notes() {
            self.note(input, span, &note);
        }
        match (&event.outcome, entry.intended) {
            (Outcome::Misplaced(previous), _) => self.misplaced(event, *previous, input),
            (Outcome::Overlaps(earlier), _) => {
                self.note(input, earlier.clone(), b"match discarded, overlaps earlier DAG match here");
            }
            (_, Some(at)) => self.note(input, at..at, b"possible intended match here"),
            (_, None) => {}
        }
    }

    fn search(&mut self, event: &Event<'_>, severity: Severity, is_found: bool, input: &File<'_>) {
        let Event { check, turn, span, .. } = event;
        let wanted = if check.kind == Kind::Not { "excluded" } else { "expected" };
        let result = if is_found { "found" } else { "not found" };
        let mut text = format!("{}: {wanted} string {result} in input", check.name());
        if let Kind::Count(count) = check.kind {
            text += &format!(" ({turn} out of {count})");
        }
        self.about(check.text, severity, text.as_bytes());
        if is_found {
            self.note(input, span.clone(), b"found here");
        } else {
            self.note(input, span.start..span.start, b"scanning from here");
        }
    }

    fn misplaced(&mut self, event: &Event<'_>, previous: usize, input: &File<'_>) {
        let Event { check, span, .. } = event;
        let first_break = line_breaks(&input.source.text[previous..span.start]).next();
        let (complaint, skipped_line) = match (check.kind, first_break) {
            (Kind::Same, _) => ("is not on the same line as the previous match", None),
            (_, None) => ("is on the same line as previous match", None),
            (_, Some(end)) => ("is not on the line after the previous match", Some(previous + end)),
        };
        let text = format!("{}{}: {complaint}", check.prefix, check.kind.suffix());
        self.about(check.text, Severity::Error, text.as_bytes());
        self.note(input, span.start..span.start, b"'next' match was here");
        self.note(input, previous..previous, b"previous match ended here");
        if let Some(at) = skipped_line {
            self.note(input, at..at, b"non-matching line after previous match is here");
        }
    }
}
