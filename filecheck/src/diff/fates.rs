//! The alignment as the updater needs it: each directive's fate, in the files as they were given.

use std::ops::Range;

use backlit_tool::{Cancel, Error, Source};

use super::align::{Placed, Placement};
use crate::checks::{Checks, CommandLine, Directive, Shape, directives};
use crate::report::Report;
use crate::text::{Lines, canonicalize, is_blank};
use crate::{Options, diff};

/// A directive and what became of it. Spans in the input count its bytes as they were given.
#[derive(Clone, Debug)]
pub struct Aligned<'a> {
    /// The directive.
    pub directive: Directive<'a>,
    /// What became of it.
    pub fate: Fate,
    /// The whole lines that stand between a NEXT or EMPTY and the directive before it, if any.
    /// They fail the directive, even where its fate is [`Fate::Matched`].
    pub extra: Range<usize>,
}

/// What became of a directive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It matches here. For a NOT, this is the input that it is absent from.
    Matched(Range<usize>),
    /// It does not match the line that it most likely meant.
    Changed {
        /// That line without its line break, less any part that earlier directives matched.
        line: Range<usize>,
        /// The pattern with only the differing words replaced. Wildcards and captures that fit stay.
        pattern: Vec<u8>,
    },
    /// It does not match, and no line resembles it.
    Missing,
    /// A NOT that matches here.
    Excluded(Range<usize>),
    /// It fails for a reason that no line of input mends, or was not reached. This says which.
    Other(String),
}

/// Runs the directives of `check_file` on `input`, carrying on after each failure.
///
/// The result follows the order of [`directives`]. Where FileCheck passes, every fate is its match.
/// `--implicit-check-not` has no directive, so its failures do not show.
pub fn align<'a>(
    check_file: &'a Source,
    input: &[u8],
    options: &'a Options,
    cancel: &Cancel,
) -> Result<Vec<Aligned<'a>>, Error> {
    let (mut canonical_file, mut canonical_input) = (check_file.clone(), input.to_vec());
    canonicalize(&mut canonical_file.text, options.strict_whitespace);
    canonicalize(&mut canonical_input, options.strict_whitespace);
    let command_line = CommandLine::new(options);
    let checks =
        Checks::read(&canonical_file.text, &command_line, options, &mut Vec::new()).map_err(|refusal| {
            let mut report = Report::new(&canonical_file, &command_line, false);
            refusal.problems.iter().for_each(|problem| report.problem(problem));
            Error::new(format!(
                "the checks cannot be read:\n{}",
                String::from_utf8_lossy(&report.out).trim_end()
            ))
        })?;
    let (lines, given_lines) = (Lines::new(&canonical_input), Lines::new(input));
    let mut placements = diff::align::align(&checks, &canonical_input, &lines, cancel).placements;
    cancel.check()?;

    let given = |offset: usize| {
        let line = lines.containing(offset);
        let span = given_lines.span(line);
        let is_dropped = |&at: &usize| {
            !options.strict_whitespace && at > span.start && is_blank(input[at]) && is_blank(input[at - 1])
        };
        span.clone().filter(|at| !is_dropped(at)).nth(offset - lines.span(line).start).unwrap_or(span.end)
    };
    placements.sort_by_key(|placed| placed.check.text.as_ptr());
    let listed = checks.listed.iter().filter(|check| !matches!(check.shape, Shape::End));
    let written = directives(&check_file.text, &options.check_prefixes, &options.comment_prefixes);
    let aligned = written.into_iter().zip(listed).map(|(directive, check)| {
        let found =
            placements.binary_search_by_key(&check.text.as_ptr(), |placed| placed.check.text.as_ptr());
        let Ok(placed) = found.map(|index| &placements[index]) else {
            return Aligned { directive, fate: Fate::Other("it was not reached".into()), extra: 0..0 };
        };
        let extra = match &placed.extra {
            extra if extra.is_empty() => 0..0,
            extra => given_lines.span(extra.start).start..given_lines.span(extra.end).start,
        };
        Aligned { directive, fate: fate(placed, given(placed.span.start)..given(placed.span.end)), extra }
    });
    Ok(aligned.collect())
}

fn fate(placed: &Placement<'_>, span: Range<usize>) -> Fate {
    match &placed.result {
        Placed::Matched => Fate::Matched(span),
        Placed::Changed { rewritten, .. } => Fate::Changed { line: span, pattern: rewritten.clone() },
        Placed::Missing { .. } => Fate::Missing,
        Placed::Excluded => Fate::Excluded(span),
        Placed::Misplaced => Fate::Other("it matches first on the line of the previous match".into()),
        Placed::TooFew(count) => Fate::Other(format!("it matches {count} of {} times", placed.check.count())),
        Placed::Unresolved(reason) => Fate::Other(String::from_utf8_lossy(reason).into_owned()),
    }
}
