//! The rules, by what they look at.

mod directives;
mod features;
mod functions;
mod keywords;
mod patterns;
mod prefixes;

use backlit_filecheck::{Inspection, inspect};
use backlit_tool::Cancel;

use crate::finding::Finding;
use crate::heading::headings;
use crate::subject::{Call, Subject};

/// A call that reads its directives from the test, with those directives.
type Inspected<'a> = (&'a Call, Vec<Inspection<'a>>);

pub(crate) fn apply(subject: &Subject, cancel: &Cancel) -> Vec<Finding> {
    let mut findings = Vec::new();
    // A heading gets one finding at most, and the most specific.
    let mut headings = headings(subject);
    headings.retain(|heading| {
        let finding = keywords::misspelt(heading).or_else(|| directives::misspelt(heading, subject));
        finding.map(|finding| findings.push(finding)).is_none()
    });
    findings.extend(prefixes::unused(&headings, subject));
    findings.extend(features::misspelt(subject));

    let inspected =
        subject.own_calls().map(|call| (call, inspect(&subject.source.text, &call.options, cancel)));
    let calls: Vec<Inspected<'_>> = inspected.collect();
    findings.extend(patterns::apply(&calls, subject, cancel));
    findings.extend(functions::unchecked(&calls, subject));
    findings
}

/// Whether one slip of the finger turns `meant` into `typed`. A different digit is a different name.
fn is_slip(typed: &str, meant: &str) -> bool {
    typed.len().abs_diff(meant.len()) <= 1
        && typed.bytes().filter(u8::is_ascii_digit).eq(meant.bytes().filter(u8::is_ascii_digit))
        && strsim::osa_distance(typed, meant) == 1
}

/// Whether the word says that someone turned the line off on purpose, as in `FIXME-CHECK`.
fn is_parked(word: &str) -> bool {
    const EXCUSES: [&str; 9] =
        ["FIXME", "TODO", "DISABLE", "BROKEN", "XFAIL", "SKIP", "IGNORE", "NOTE", "XXX"];
    word.starts_with("COM-") || EXCUSES.iter().any(|excuse| word.to_ascii_uppercase().contains(excuse))
}

/// Whether `typed` is `meant` with an `X` added or swapped in at one end, the usual way to turn a line off.
fn is_crossed_out(typed: &str, meant: &str) -> bool {
    let typed = typed.to_ascii_uppercase();
    !meant.starts_with('X') && typed.strip_prefix('X').is_some_and(|rest| meant.ends_with(rest))
        || !meant.ends_with('X') && typed.strip_suffix('X').is_some_and(|rest| meant.starts_with(rest))
}

/// `line 3`, or `lines 3, 4 and 9`.
fn lines(numbers: &[usize]) -> String {
    match &numbers.iter().map(usize::to_string).collect::<Vec<_>>()[..] {
        [first @ .., last] if !first.is_empty() => format!("lines {} and {last}", first.join(", ")),
        only => format!("line {}", only.concat()),
    }
}
