//! Running the checks as FileCheck does, but carrying on after each failure.

mod recover;
mod settle;

use std::ops::Range;

use backlit_tool::Cancel;

use super::fit::Marked;
use crate::checks::{Check, Checks, Kind};
use crate::regex::Stop;
use crate::text::Lines;
use crate::verify::{Halt, Search, Searcher, Taken, is_on_its_line};

/// How many bytes may be searched in all: this many, and so many more for each byte of input.
const FREE_BYTES: usize = 500_000_000;
const BYTES_PER_BYTE: usize = 100;
/// How many lines ahead a check that belongs on a given line is searched for.
const HORIZON: usize = 64;

/// What became of a check. Spans are in the canonical input.
#[derive(Debug)]
pub(super) struct Placement<'a> {
    pub(super) check: &'a Check<'a>,
    pub(super) result: Placed,
    /// The match or the line that it was put on, or else the place that the search had got to.
    pub(super) span: Range<usize>,
    /// The numbers of the lines between a NEXT or EMPTY and the check before it.
    pub(super) extra: Range<usize>,
    /// For a failure, the pattern with its values filled in.
    pub(super) expected: Marked,
}

#[derive(Debug)]
pub(super) enum Placed {
    Matched,
    /// The line differs. `values` names each variable in the way, with its value.
    Changed {
        actual: Marked,
        rewritten: Vec<u8>,
        values: Vec<(Vec<u8>, Vec<u8>)>,
    },
    /// No line resembles it. It may have a match at `earlier`, which the checks before it passed.
    Missing {
        earlier: Option<usize>,
    },
    /// A NEXT or EMPTY that matches on the line of the previous match.
    Misplaced,
    /// A NOT that matches.
    Excluded,
    /// A COUNT with this many matches.
    TooFew(u32),
    /// Some variable or expression has no value, for this reason.
    Unresolved(Vec<u8>),
}

impl Placement<'_> {
    pub(super) fn is_failure(&self) -> bool {
        !matches!(self.result, Placed::Matched) || !self.extra.is_empty()
    }
}

pub(super) struct Alignment<'a> {
    pub(super) placements: Vec<Placement<'a>>,
    /// Why the later checks have no placement, if they have none.
    pub(super) stop: Option<Stop>,
}

pub(super) fn align<'a>(
    checks: &'a Checks<'a>,
    input: &'a [u8],
    lines: &'a Lines,
    cancel: &'a Cancel,
) -> Alignment<'a> {
    let mut aligner = Aligner {
        checks,
        input,
        lines,
        cancel,
        searcher: Searcher::new(checks, input, cancel),
        budget: FREE_BYTES + BYTES_PER_BYTE * input.len(),
        placements: Vec::new(),
        region: 0..0,
        cursor: 0,
        nots: Vec::new(),
        is_adrift: false,
        doubts_leaps: false,
    };
    let stop = aligner.run().err().map(|halt| halt.cause);
    Alignment { placements: aligner.placements, stop }
}

struct Aligner<'a> {
    checks: &'a Checks<'a>,
    input: &'a [u8],
    lines: &'a Lines,
    cancel: &'a Cancel,
    searcher: Searcher<'a>,
    budget: usize,
    placements: Vec<Placement<'a>>,
    /// The input of the current block, and how much of it the checks have passed.
    region: Range<usize>,
    cursor: usize,
    /// The NOTs that wait for the next match.
    nots: Vec<&'a Check<'a>>,
    /// The check that starts the current run of lines was not found, so the run may be anywhere.
    is_adrift: bool,
    /// Whether a match is refused when the checks after it fit the input before it.
    doubts_leaps: bool,
}

impl<'a> Aligner<'a> {
    fn run(&mut self) -> Result<(), Halt<'a>> {
        let listed = &self.checks.listed[..];
        let (mut first, mut start) = (0, 0);
        let mut ends: Vec<_> = self.labels()?.into_iter().map(|(index, end)| (index + 1, end)).collect();
        ends.push((listed.len(), self.input.len()));
        for (last, end) in ends {
            if first > 0 && self.checks.options.scoped_variables {
                self.searcher.values.end_scope(&self.checks.patterns.names);
            }
            self.region = start..end;
            self.block(&listed[first..last])?;
            (first, start) = (last, end);
        }
        Ok(())
    }

    /// The labels that divide the input, each with the end of its match. A missing one divides nothing.
    fn labels(&mut self) -> Result<Vec<(usize, usize)>, Halt<'a>> {
        let labels = self.checks.listed.iter().enumerate().filter(|(_, check)| check.kind == Kind::Label);
        let labels: Vec<_> = labels.collect();
        let mut found: Vec<(usize, usize)> = Vec::new();
        for (ordinal, &(index, label)) in labels.iter().enumerate() {
            let end_of = |back: usize| found.len().checked_sub(back).map_or(0, |at| found[at].1);
            if let Some(span) = self.find(label, end_of(1)..self.input.len())? {
                found.push((index, span.end));
            } else if let Some(span) = self.find(label, end_of(2)..end_of(1))?
                && let Some(&(_, next)) = labels.get(ordinal + 1)
                && self.find(next, span.end..end_of(1))?.is_some()
            {
                // The last label leapt over two others, so it is the one that moved.
                found.pop();
                found.push((index, span.end));
            }
        }
        Ok(found)
    }

    /// A check whose line changed may match a later line, and take the blame off itself and onto
    /// all that follow. So a block with several failures gets a second, doubting pass.
    fn block(&mut self, checks: &'a [Check<'a>]) -> Result<(), Halt<'a>> {
        let failures =
            |placements: &[Placement<'_>]| placements.iter().filter(|placed| placed.is_failure()).count();
        let (first, before) = (self.placements.len(), self.searcher.values.checkpoint());
        self.walk(checks, false)?;
        if failures(&self.placements[first..]) < 2 {
            return Ok(());
        }
        let trusting = self.placements.split_off(first);
        let trusting_values = self.searcher.values.roll_back(before);
        let doubted = self.walk(checks, true);
        if doubted.is_err() || !(1..failures(&trusting)).contains(&failures(&self.placements[first..])) {
            self.placements.splice(first.., trusting);
            self.searcher.values.roll_back(before);
            self.searcher.values.redo(trusting_values);
        }
        doubted
    }

    fn walk(&mut self, mut rest: &'a [Check<'a>], doubts_leaps: bool) -> Result<(), Halt<'a>> {
        (self.cursor, self.is_adrift, self.doubts_leaps) = (self.region.start, false, doubts_leaps);
        self.nots = self.checks.implicit_nots.iter().collect();
        while let Some(check) = rest.first() {
            let done = match check.kind {
                Kind::Not => {
                    self.nots.push(check);
                    1
                }
                Kind::Dag => self.unordered(rest)?,
                _ => self.ordered(rest)?,
            };
            rest = &rest[done..];
        }
        Ok(())
    }

    /// Places the first of `rest`, and more if it fails. Says how many.
    fn ordered(&mut self, rest: &'a [Check<'a>]) -> Result<usize, Halt<'a>> {
        let check = &rest[0];
        let Some(mut span) = self.find(check, self.reach(check, self.cursor))? else {
            return self.recover(rest, None);
        };
        if !is_on_its_line(check.kind, &self.input[self.cursor..span.start]) {
            let is_early =
                check.kind != Kind::Same && is_on_its_line(Kind::Same, &self.input[self.cursor..span.start]);
            return self.recover(rest, is_early.then_some(span));
        }
        self.searcher.commit();
        if self.doubts_leaps && check.kind == Kind::Plain && self.is_leap(rest, &span)? {
            return self.recover(rest, None);
        }
        let mut found = 1;
        while found < check.count()
            && let Some(next) = self.find(check, span.end..self.region.end)?
        {
            self.searcher.commit();
            // A match that does not move would be found any number of times.
            found = if next.end == span.end { check.count() } else { found + 1 };
            span.end = next.end;
        }
        self.place(
            check,
            if found < check.count() { Placed::TooFew(found) } else { Placed::Matched },
            span.clone(),
        );
        self.advance(span, true)?;
        Ok(1)
    }

    /// Places the DAG group that `rest` starts with, and says how long it is.
    fn unordered(&mut self, rest: &'a [Check<'a>]) -> Result<usize, Halt<'a>> {
        let (group, after) = rest.split_at(rest.iter().take_while(|check| check.kind == Kind::Dag).count());
        let mut taken = Taken::new(self.checks.options.allow_dag_overlap);
        let (mut failed, mut used_lines) = (Vec::new(), Vec::new());
        'group: for check in group {
            taken.rewind();
            let mut from = self.cursor;
            while let Some(span) = self.find(check, from..self.region.end)? {
                self.searcher.commit();
                match taken.claim(&span) {
                    Err(earlier) => from = earlier.end,
                    Ok(()) => {
                        used_lines.push(self.lines.containing(span.start));
                        self.place(check, Placed::Matched, span);
                        continue 'group;
                    }
                }
            }
            self.lose_definitions(check);
            failed.push(check);
        }
        if !failed.is_empty() {
            let end = taken.extent().map_or(self.cursor, |extent| extent.end);
            self.settle_unordered(&failed, used_lines, after, end)?;
        }
        if let Some(extent) = taken.extent() {
            self.advance(extent, false)?;
        }
        Ok(group.len())
    }

    /// Tests the waiting NOTs on the input up to `span`, and moves past it.
    fn advance(&mut self, span: Range<usize>, is_ordered: bool) -> Result<(), Halt<'a>> {
        for not in std::mem::take(&mut self.nots) {
            match self.find(not, self.cursor..span.start)? {
                // A wildcard in place of a lost value proves nothing.
                Some(found) if !self.needs_lost_value(not) => {
                    self.searcher.commit();
                    self.place(not, Placed::Excluded, found);
                }
                _ => match self.unresolved(not) {
                    Some(reason) => self.place(not, reason, self.cursor..self.cursor),
                    None => self.place(not, Placed::Matched, self.cursor..span.start),
                },
            }
        }
        if is_ordered {
            self.nots.extend(&self.checks.implicit_nots);
        }
        (self.cursor, self.is_adrift) = (span.end, false);
        Ok(())
    }

    /// The input to search for `check` after a match that ended at `from`.
    fn reach(&self, check: &Check<'_>, from: usize) -> Range<usize> {
        if check.kind.follows_on() { self.nearby(from) } else { from..self.region.end }
    }

    fn nearby(&self, from: usize) -> Range<usize> {
        from..self.region.end.min(self.lines.span(self.lines.containing(from) + HORIZON).end)
    }

    /// The first match. A pattern that lacks a value has none.
    fn find(&mut self, check: &'a Check<'a>, within: Range<usize>) -> Result<Option<Range<usize>>, Halt<'a>> {
        if within.start > within.end {
            return Ok(None);
        }
        let found = match self.searcher.find(check, within.clone())? {
            Search::Found(span) => Some(span),
            Search::Missing | Search::Unresolved(_) => None,
        };
        self.spend(check, found.as_ref().map_or(within.end, |span| span.end) - within.start)?;
        Ok(found)
    }

    fn spend(&mut self, check: &'a Check<'a>, bytes: usize) -> Result<(), Halt<'a>> {
        let left = self.budget.checked_sub(bytes + 32);
        self.budget = left.ok_or(Halt { place: check.text, cause: Stop::TooCostly })?;
        Ok(())
    }
}
