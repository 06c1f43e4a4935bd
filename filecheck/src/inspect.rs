//! What can be known of the directives without an input, for the linter.

use std::ops::Range;

use backlit_tool::Cancel;
use rustc_hash::FxHashSet;

use crate::Options;
use crate::checks::{Check, Checks, CommandLine, Directive, Piece, directives};
use crate::text::{find_bytes, offset_in};
use crate::verify::{Search, Searcher};

/// A text that no pattern is written for.
const STRANGE_LINE: &[u8] = b"\x01\x7f~";

/// Facts about one directive. Spans are in the text that was inspected.
#[derive(Clone, Debug)]
pub struct Inspection<'a> {
    /// The directive.
    pub directive: Directive<'a>,
    /// The regular expressions in its pattern.
    pub expressions: Vec<Range<usize>>,
    /// The names that it uses and that no directive and no `-D` defines.
    pub undefined: Vec<Range<usize>>,
    /// Whether its pattern matches both an empty line and an arbitrary one.
    pub matches_anything: bool,
    /// Whether its pattern matches the line that it is written on.
    pub matches_itself: bool,
}

/// Inspects each directive that a call with these `options` reads, or none if FileCheck would refuse them.
pub fn inspect<'a>(text: &'a [u8], options: &'a Options, cancel: &Cancel) -> Vec<Inspection<'a>> {
    let command_line = CommandLine::new(options);
    let Ok(checks) = Checks::read(text, &command_line, options, &mut Vec::new()) else {
        return Vec::new();
    };
    let pieces = |check: &Check<'_>| checks.patterns.pieces(&check.shape);
    let all_pieces = checks.listed.iter().chain(&checks.implicit_nots).flat_map(pieces);
    let defined: FxHashSet<_> = all_pieces.filter_map(|piece| Some(piece.defines()?.0)).collect();
    let is_undefined = |variable| {
        let is_given = checks.defined.string(variable).is_some() || checks.defined.number(variable).is_some();
        !is_given && !defined.contains(&variable)
    };
    let (mut own, mut strange) =
        (Searcher::new(&checks, text, cancel), Searcher::new(&checks, STRANGE_LINE, cancel));

    let written = directives(text, &options.check_prefixes, &options.comment_prefixes);
    let inspections = written.into_iter().zip(&checks.listed).map(|(directive, check)| {
        let span_of = |part: &[u8]| offset_in(text, part).map(|start| start..start + part.len());
        let uses = pieces(check).iter().flat_map(|piece| piece.uses(check.text));
        let undefined =
            uses.filter(|&(variable, _)| is_undefined(variable)).filter_map(|(_, name)| span_of(name));
        // Expressions are shared between patterns, so each is found again in this one's text.
        let mut rest = check.text;
        let expressions = pieces(check).iter().filter_map(|piece| {
            let (Piece::Regex { fragment, .. } | Piece::Define { fragment, .. }) = piece else {
                return None;
            };
            let expression =
                Some(&checks.patterns.fragment(*fragment).text).filter(|text| !text.is_empty())?;
            rest = &rest[find_bytes(rest, expression)?..];
            span_of(rest.split_off(..expression.len())?)
        });
        let line_start = memchr::memrchr(b'\n', &text[..directive.span.start]).map_or(0, |at| at + 1);
        Inspection {
            expressions: expressions.collect(),
            undefined: undefined.collect(),
            matches_anything: matches(&mut strange, check, 0..0)
                && matches(&mut strange, check, 0..STRANGE_LINE.len()),
            matches_itself: matches(&mut own, check, line_start..directive.span.end),
            directive,
        }
    });
    inspections.collect()
}

fn matches<'a>(searcher: &mut Searcher<'a>, check: &Check<'a>, within: Range<usize>) -> bool {
    matches!(searcher.find(check, within), Ok(Search::Found(_)))
}
