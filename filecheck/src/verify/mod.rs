//! Holding an input to its checks: where each may match, and in what order they are tried.

mod event;
mod search;
mod taken;

use std::ops::Range;

use backlit_tool::Cancel;

pub(crate) use event::{Detail, Event, Outcome};
pub(crate) use search::{Capture, Halt, Search, Searcher, spell};
pub(crate) use taken::Taken;

use crate::checks::{Check, Checks, Kind, Piece, Shape};
use crate::text::line_breaks;

/// Once a COUNT's match takes nothing, every further turn finds the same. `-v` reports this many of them.
const MOST_IDLE_TURNS: u32 = 1000;

/// All that a run found.
pub(crate) struct Verdict<'a> {
    pub(crate) events: Vec<Event<'a>>,
    /// Whether every check held, unless the run was cut short.
    pub(crate) result: Result<bool, Halt<'a>>,
}

/// Runs `checks` on the canonical `input`.
pub(crate) fn verify<'a>(
    checks: &'a Checks<'a>,
    input: &'a [u8],
    detail: Detail,
    cancel: &'a Cancel,
) -> Verdict<'a> {
    let searcher = Searcher::new(checks, input, cancel);
    let mut verifier = Verifier { checks, input, detail, searcher, events: Vec::new() };
    let result = verifier.run();
    Verdict { events: verifier.events, result }
}

/// Why a block's checks go no further.
enum Break<'a> {
    /// The events say what failed.
    Failed,
    Halted(Halt<'a>),
}

impl<'a> From<Halt<'a>> for Break<'a> {
    fn from(halt: Halt<'a>) -> Self {
        Self::Halted(halt)
    }
}

/// Sets a failure apart from a halt.
fn passed<T>(result: Result<T, Break<'_>>) -> Result<Option<T>, Halt<'_>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Break::Failed) => Ok(None),
        Err(Break::Halted(halt)) => Err(halt),
    }
}

struct Verifier<'a> {
    checks: &'a Checks<'a>,
    input: &'a [u8],
    detail: Detail,
    searcher: Searcher<'a>,
    events: Vec<Event<'a>>,
}

impl<'a> Verifier<'a> {
    /// Each label is found first, and then the checks up to it run on the input up to it. So a
    /// failure ends only its own block, while a missing label ends them all.
    fn run(&mut self) -> Result<bool, Halt<'a>> {
        let (mut start, mut holds) = (0, true);
        for (index, block) in
            self.checks.listed.split_inclusive(|check| check.kind == Kind::Label).enumerate()
        {
            let mut end = self.input.len();
            if let Some(label) = block.last().filter(|check| check.kind == Kind::Label) {
                match passed(self.expect(label, start..end))? {
                    Some(span) => end = span.end,
                    None => return Ok(false),
                }
            }
            if index > 0 && self.checks.options.scoped_variables {
                self.searcher.values.end_scope(&self.checks.patterns.names);
            }
            holds &= passed(self.block(block, start..end))?.is_some();
            start = end;
        }
        Ok(holds)
    }

    fn block(&mut self, checks: &'a [Check<'a>], mut rest: Range<usize>) -> Result<(), Break<'a>> {
        let all_implicit = &self.checks.implicit_nots[..];
        let (mut implicit, mut nots) = (all_implicit, &checks[..0]);
        for run in checks
            .chunk_by(|first, next| first.kind == next.kind && matches!(first.kind, Kind::Not | Kind::Dag))
        {
            let span = match run[0].kind {
                Kind::Not => {
                    nots = run;
                    continue;
                }
                Kind::Dag => self.unordered(run, rest.clone())?,
                _ => self.ordered(&run[0], rest.clone())?,
            };
            // A NOT runs after the match that follows it, and so sees what that match defined.
            let mut is_clear = true;
            for not in implicit.iter().chain(std::mem::take(&mut nots)) {
                is_clear &= self.exclude(not, rest.start..span.start)?;
            }
            if !is_clear {
                return Err(Break::Failed);
            }
            // In LLVM, implicit NOTs are blind from a DAG up to the next ordered match.
            implicit = if run[0].kind == Kind::Dag { &[] } else { all_implicit };
            rest.start = span.end;
        }
        Ok(())
    }

    fn ordered(&mut self, check: &'a Check<'a>, within: Range<usize>) -> Result<Range<usize>, Break<'a>> {
        let span = self.expect(check, within.clone())?;
        if !is_on_its_line(check.kind, &self.input[within.start..span.start]) {
            let outcome = Outcome::Misplaced(within.start);
            match self.events.last_mut().filter(|_| self.detail >= Detail::Matches) {
                Some(found) => found.outcome = outcome,
                None => self.events.push(Event {
                    check,
                    turn: 1,
                    outcome,
                    span,
                    fillings: vec![],
                    captures: vec![],
                }),
            }
            return Err(Break::Failed);
        }
        Ok(span)
    }

    /// From the start of the first of the check's matches to the end of the last.
    fn expect(&mut self, check: &'a Check<'a>, within: Range<usize>) -> Result<Range<usize>, Break<'a>> {
        let worth_noting = if matches!(check.shape, Shape::End) { Detail::Searches } else { Detail::Matches };
        let (mut whole, mut idle_turns) = (within.start..within.start, 0);
        for turn in 1..=check.count() {
            let span = self.require(check, turn, whole.end..within.end)?;
            if self.detail >= worth_noting {
                self.record(check, turn, Outcome::Found, span.clone());
            }
            idle_turns += u32::from(span.end == whole.end);
            if idle_turns > MOST_IDLE_TURNS {
                break;
            }
            whole = if turn == 1 { span } else { whole.start..span.end };
        }
        Ok(whole)
    }

    /// Gives each DAG its first match that overlaps no earlier one, and returns the span of them all.
    fn unordered(&mut self, group: &'a [Check<'a>], within: Range<usize>) -> Result<Range<usize>, Break<'a>> {
        let mut taken = Taken::new(self.checks.options.allow_dag_overlap);
        let may_resume = !self.checks.options.allow_dag_overlap && self.detail < Detail::Searches;
        let is_twin = |a: &Check<'_>, b: &Check<'_>| {
            matches!((&a.shape, &b.shape), (Shape::Text, Shape::Text)) && a.text == b.text
        };
        let mut last: Option<(&Check<'_>, Range<usize>)> = None;
        for check in group {
            // A text that is asked for again would pass over the same matches, and then over its twin's.
            let twin = last.take().filter(|(last, _)| may_resume && is_twin(last, check));
            if twin.is_none() {
                taken.rewind();
            }
            let from = twin.map_or(within.start, |(_, span)| span.end);
            let mut span = self.require(check, 1, from..within.end)?;
            while let Err(earlier) = taken.claim(&span) {
                let rest = earlier.end..within.end;
                if self.detail == Detail::Searches {
                    self.record(check, 1, Outcome::Overlaps(earlier), span);
                }
                span = self.require(check, 1, rest)?;
            }
            if self.detail >= Detail::Matches {
                self.record(check, 1, Outcome::Found, span.clone());
            }
            last = Some((check, span));
        }
        Ok(taken.extent().unwrap_or(within))
    }

    fn require(
        &mut self,
        check: &'a Check<'a>,
        turn: u32,
        within: Range<usize>,
    ) -> Result<Range<usize>, Break<'a>> {
        let outcome = match self.searcher.find(check, within.clone())? {
            Search::Found(span) => {
                self.searcher.commit();
                return Ok(span);
            }
            Search::Missing => Outcome::Missing,
            Search::Unresolved(problems) => Outcome::Unresolved(problems),
        };
        self.record(check, turn, outcome, within);
        Err(Break::Failed)
    }

    /// Whether the NOT holds.
    fn exclude(&mut self, check: &'a Check<'a>, within: Range<usize>) -> Result<bool, Halt<'a>> {
        match self.searcher.find(check, within.clone())? {
            Search::Found(span) => {
                self.searcher.commit();
                self.record(check, 1, Outcome::Excluded, span);
            }
            Search::Unresolved(problems) => self.record(check, 1, Outcome::Unresolved(problems), within),
            Search::Missing => {
                if self.detail == Detail::Searches {
                    self.record(check, 1, Outcome::Absent, within);
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Notes the outcome of the last search. As in LLVM, values are those after the match.
    fn record(&mut self, check: &'a Check<'a>, turn: u32, outcome: Outcome<'a>, span: Range<usize>) {
        let patterns = &self.checks.patterns;
        let fillings = patterns.pieces(&check.shape).iter().filter_map(|piece| {
            let text = match piece {
                Piece::Use { variable, .. } => patterns.names.name(*variable),
                Piece::Number { block, .. } => block.text,
                _ => return None,
            };
            Some((text, self.searcher.filling(check, piece)?.ok()?))
        });
        let mut captures = Vec::new();
        if matches!(outcome, Outcome::Found | Outcome::Overlaps(_) | Outcome::Excluded) {
            // Of two definitions of one name, the last counts.
            let mut last: Vec<_> = self.searcher.captures.iter().rev().collect();
            last.sort_by_key(|capture| (capture.format.is_some(), patterns.names.name(capture.variable)));
            last.dedup_by_key(|capture| capture.variable);
            last.sort_by_key(|capture| capture.span.start);
            captures.extend(
                last.iter().map(|capture| (patterns.names.name(capture.variable), capture.span.clone())),
            );
        }
        self.events.push(Event { check, turn, outcome, span, fillings: fillings.collect(), captures });
    }
}

/// Whether a match of this kind may follow the last one with `gap` between them.
pub(crate) fn is_on_its_line(kind: Kind, gap: &[u8]) -> bool {
    match kind {
        Kind::Next | Kind::Empty => line_breaks(gap).take(2).count() == 1,
        Kind::Same => line_breaks(gap).next().is_none(),
        _ => true,
    }
}
