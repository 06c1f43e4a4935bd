//! Turns one call's alignment into changes to its directives.

use backlit_filecheck::{Aligned, Fate, Kind};
use bstr::{BString, ByteSlice};

use super::spelling::Spelling;
use crate::call::Call;
use crate::style::Escaper;

/// A change to a directive's line.
#[derive(Debug, PartialEq)]
pub(super) struct Mend {
    /// New lines to put above it.
    pub(super) before: Vec<BString>,
    /// What is left of the line.
    pub(super) text: Option<BString>,
    /// Whether the directive goes.
    pub(super) removes: bool,
}

/// A change, no change, or the reason why a person must decide.
pub(super) type Proposal = Result<Option<Mend>, String>;

/// One proposal for each of `aligned`, whose spans point into `checks`.
pub(super) fn propose(
    aligned: &[Aligned<'_>],
    checks: &[u8],
    call: &Call,
    escaper: &Escaper,
) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for run in aligned.chunk_by(|_, next| next.directive.kind.follows_on()) {
        let survives = |one: &Aligned<'_>| one.fate != Fate::Missing && one.directive.kind != Kind::Empty;
        let mut mender = Mender { checks, call, escaper, may_remove: run.iter().any(survives), vacant: None };
        proposals.extend(run.iter().map(|one| mender.mend(one)));
    }
    proposals
}

/// Works through a run: a directive, and those that must follow on from it.
struct Mender<'a> {
    checks: &'a [u8],
    call: &'a Call,
    escaper: &'a Escaper,
    /// A run mirrors a stretch of output, so it may lose a line with it. A lone check is what its
    /// author came to test, and so is a run of which nothing is left.
    may_remove: bool,
    /// The kind of a removed directive, whose place in the run the next one takes.
    vacant: Option<Kind>,
}

impl Mender<'_> {
    fn mend(&mut self, Aligned { directive, fate, extra }: &Aligned<'_>) -> Proposal {
        let spelling = Spelling::new(self.checks, directive, self.call.exact);
        let opens_run = self.vacant == Some(Kind::Plain);
        let pattern = match fate {
            Fate::Excluded(span) => {
                let found = self.call.input[span.clone()].as_bstr();
                return Err(format!("the output now has {found:?}, and a NOT is never weakened"));
            }
            Fate::Other(reason) => return Err(reason.clone()),
            Fate::Missing
                if !self.may_remove || !directive.kind.follows_on() && directive.kind != Kind::Plain =>
            {
                return Err("nothing in the output resembles it".into());
            }
            _ if *fate == Fate::Missing || opens_run && directive.kind == Kind::Empty => {
                if directive.kind != Kind::Same {
                    self.vacant.get_or_insert(directive.kind);
                }
                let before = if opens_run { Vec::new() } else { self.checks_of(extra, &spelling) };
                return Ok(Some(Mend { before, text: spelling.without_directive(), removes: true }));
            }
            Fate::Changed { pattern, .. } if directive.is_literal => Some(pattern.clone().into()),
            Fate::Changed { pattern, .. } => Some(self.escaper.within_pattern(pattern)),
            Fate::Matched(_) | Fate::Missing => None,
        };
        let is_empty = pattern.as_ref().map(|pattern: &BString| pattern.trim_ascii().is_empty());
        let kind = match (self.vacant.take(), directive.kind, is_empty) {
            (None | Some(Kind::Next | Kind::Empty), Kind::Next | Kind::Empty, Some(true)) => Kind::Empty,
            (.., Some(true)) => return Err("nothing in the output resembles it".into()),
            (Some(Kind::Plain), ..) => Kind::Plain,
            (Some(_), Kind::Same, _) | (_, Kind::Empty, Some(false)) => Kind::Next,
            (_, kind, _) => kind,
        };
        let before = if opens_run { Vec::new() } else { self.checks_of(extra, &spelling) };
        let is_same = before.is_empty() && pattern.is_none() && kind == directive.kind;
        let text = Some(spelling.rewritten(kind, pattern.as_ref().map(|pattern| &pattern[..])));
        Ok((!is_same).then_some(Mend { before, text, removes: false }))
    }

    /// Checks of the output's lines in `span`, which keep a run unbroken.
    fn checks_of(&self, span: &std::ops::Range<usize>, spelling: &Spelling<'_>) -> Vec<BString> {
        let check = |line: &[u8]| match line {
            b"" => spelling.new_line(Kind::Empty, b""),
            _ if line.trim_ascii().is_empty() => spelling.new_line(Kind::Next, b"{{^[[:blank:]]+$}}"),
            _ => spelling.new_line(Kind::Next, &self.escaper.pattern(line)),
        };
        self.call.input[span.clone()].lines().map(check).collect()
    }
}
