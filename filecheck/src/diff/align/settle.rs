//! Giving each check between a failure and the way back its line, or none.

use std::ops::Range;

use super::{Aligner, Placed, Placement};
use crate::checks::{Check, Kind, Shape};
use crate::diff::fit::{Marked, fit, rewritten};
use crate::diff::pairing::{Signature, nearest, pair};
use crate::diff::template::{Element, Wants, elements, is_anchored};
use crate::verify::{Capture, Halt};

/// The most pairs of a check and a line that one gap compares.
const MOST_PAIRS: usize = 1 << 20;

impl<'a> Aligner<'a> {
    /// Pairs `checks` with `lines`, in order.
    pub(super) fn settle_gap(
        &mut self,
        checks: &'a [Check<'a>],
        lines: Range<usize>,
    ) -> Result<(), Halt<'a>> {
        let mut rows: Vec<(Kind, Signature)> = Vec::new();
        for check in checks {
            match (check.kind, rows.last_mut()) {
                (Kind::Same, Some((_, line))) => *line = line.union(self.signature(check)),
                (Kind::Same | Kind::Not, _) => {}
                _ => rows.push((check.kind, self.signature(check))),
            }
        }
        let Some(first) = checks.first() else {
            return Ok(());
        };
        let lines = self.comparable(lines, rows.len());
        self.spend(first, 8 * rows.len() * lines.len())?;
        let signatures: Vec<_> =
            lines.clone().map(|line| Signature::of_line(&self.input[self.open_part(line)])).collect();
        let mut pairs = pair(&rows, &signatures).into_iter();
        let mut has_line = true;
        for check in checks {
            if !matches!(check.kind, Kind::Not | Kind::Same) {
                let line = pairs.next().flatten();
                has_line = line.is_some();
                match line {
                    Some(line) => self.settle(check, lines.start + line)?,
                    None => self.place_missing(check)?,
                }
            } else if check.kind == Kind::Not {
                self.nots.push(check);
            } else if has_line {
                self.settle_same(check)?;
            } else {
                self.place_missing(check)?;
            }
        }
        Ok(())
    }

    /// Gives each failed DAG the free line, before the checks `after` the group, that is most like it.
    pub(super) fn settle_unordered(
        &mut self,
        failed: &[&'a Check<'a>],
        used_lines: Vec<usize>,
        after: &'a [Check<'a>],
        group_end: usize,
    ) -> Result<(), Halt<'a>> {
        let end = self.fence(after, 0, group_end)?.map_or(usize::MAX, |fence| fence.line);
        let lines = self.comparable(self.first_open_line(failed[0])..end, failed.len());
        let mut signatures: Vec<_> =
            lines.clone().map(|line| Signature::of_line(&self.input[self.open_part(line)])).collect();
        for line in used_lines.into_iter().filter(|line| lines.contains(line)) {
            signatures[line - lines.start] = Signature::default();
        }
        for check in failed {
            self.spend(check, 8 * lines.len())?;
            match nearest(self.signature(check), &signatures) {
                Some(index) => {
                    signatures[index] = Signature::default();
                    self.place_changed(check, self.open_part(lines.start + index))?;
                }
                None => self.place_missing(check)?,
            }
        }
        Ok(())
    }

    pub(super) fn settle_same(&mut self, check: &'a Check<'a>) -> Result<(), Halt<'a>> {
        self.settle(check, self.lines.containing(self.cursor))
    }

    /// Puts `check` on `line`, whether it matches there or not, and moves past it.
    pub(super) fn settle(&mut self, check: &'a Check<'a>, line: usize) -> Result<(), Halt<'a>> {
        let part = self.open_part(line);
        let skipped = self.lines.containing(self.cursor) + 1..line;
        // An EMPTY's pattern starts with the line break before its line.
        let from = part.start.saturating_sub(usize::from(check.kind == Kind::Empty)).max(self.cursor);
        let span = match self.find(check, self.nearby(from))?.filter(|span| span.start <= part.end) {
            Some(span) => {
                self.searcher.commit();
                self.place(
                    check,
                    if check.count() > 1 { Placed::TooFew(1) } else { Placed::Matched },
                    span.clone(),
                );
                span
            }
            None if part.is_empty() => return self.place_missing(check),
            None => self.place_changed(check, part)?,
        };
        if let Some(placed) =
            self.placements.last_mut().filter(|_| check.kind.follows_on() && !self.is_adrift)
        {
            placed.extra = skipped;
        }
        self.advance(span, true)
    }

    /// Records how `check` differs from the input at `part`, and gives the span that it fits.
    fn place_changed(&mut self, check: &'a Check<'a>, part: Range<usize>) -> Result<Range<usize>, Halt<'a>> {
        let (text, mut elements) = (&self.input[part.clone()], self.elements(check));
        let holes = elements.iter().filter(|element| !matches!(element.wants, Wants::Text(_))).count();
        self.spend(check, text.len().min(4096) * (elements.len() + holes * text.len().min(4096)))?;
        let (is_anchored, ignore_case) = (is_anchored(check, self.checks), self.checks.options.ignore_case);
        let edits = fit(&mut elements, text, is_anchored, ignore_case, self.cancel);
        let shift = |span: &Range<usize>| part.start + span.start..part.start + span.end;

        let changed =
            edits.iter().filter(|edit| !edit.is_kept).filter_map(|edit| elements.get(edit.element?));
        let values = changed.filter_map(|element| match &element.wants {
            Wants::Text(value) => Some((element.source.clone()?, value.clone())),
            _ => None,
        });
        let result = self.unresolved(check).unwrap_or_else(|| Placed::Changed {
            actual: Marked::actual(text, &edits),
            rewritten: rewritten(&elements, text, &edits, check.is_literal),
            values: values.collect(),
        });
        let expected = Marked::expected(&elements, &edits);
        self.placements.push(Placement { check, result, span: part.clone(), extra: 0..0, expected });

        // What the definitions would have captured keeps the later uses of them from failing too.
        self.lose_definitions(check);
        let captures = edits.iter().filter(|edit| edit.is_kept).filter_map(|edit| {
            let (variable, format) = elements[edit.element?].defines?;
            Some(Capture { variable, format, span: shift(&edit.span) })
        });
        self.searcher.captures = captures.collect();
        self.searcher.commit();
        let ends = edits.first().zip(edits.last());
        Ok(shift(&ends.map_or(0..0, |(first, last)| first.span.start..last.span.end)))
    }

    fn place_missing(&mut self, check: &'a Check<'a>) -> Result<(), Halt<'a>> {
        let passed =
            if check.kind == Kind::Label { 0..self.input.len() } else { self.region.start..self.cursor };
        let earlier = if check.kind.follows_on() { None } else { self.find(check, passed)? };
        let result =
            self.unresolved(check).unwrap_or(Placed::Missing { earlier: earlier.map(|span| span.start) });
        self.place(check, result, self.cursor..self.cursor);
        self.lose_definitions(check);
        self.is_adrift |= !check.kind.follows_on();
        Ok(())
    }

    pub(super) fn place(&mut self, check: &'a Check<'a>, result: Placed, span: Range<usize>) {
        let expected = match result {
            Placed::Matched if matches!(check.shape, Shape::End) => return,
            Placed::Matched => Marked::default(),
            _ => Marked::expected(&self.elements(check), &[]),
        };
        self.placements.push(Placement { check, result, span, extra: 0..0, expected });
    }

    /// The first reason that the check lacks a value, unless an earlier failure is the reason.
    pub(super) fn unresolved(&self, check: &Check<'a>) -> Option<Placed> {
        let pieces = self.checks.patterns.pieces(&check.shape).iter();
        let mut own = pieces.filter(|piece| !self.searcher.needs_lost_value(check, piece));
        let problem = own.find_map(|piece| self.searcher.filling(check, piece)?.err()?.into_iter().next())?;
        Some(Placed::Unresolved(problem.message))
    }

    pub(super) fn needs_lost_value(&self, check: &Check<'a>) -> bool {
        self.checks
            .patterns
            .pieces(&check.shape)
            .iter()
            .any(|piece| self.searcher.needs_lost_value(check, piece))
    }

    pub(super) fn lose_definitions(&mut self, check: &Check<'a>) {
        for (variable, _) in
            self.checks.patterns.pieces(&check.shape).iter().filter_map(|piece| piece.defines())
        {
            self.searcher.values.lose(variable);
        }
    }

    /// As many of `lines` as lie in the block and can be compared with this many checks.
    fn comparable(&self, lines: Range<usize>, checks: usize) -> Range<usize> {
        let in_block = self.lines.count().min(self.lines.containing(self.region.end) + 1);
        lines.start..lines.end.min(in_block).min(lines.start + MOST_PAIRS / checks.max(1))
    }

    /// What the checks have left of a line, without its line break.
    fn open_part(&self, line: usize) -> Range<usize> {
        let span = self.lines.span(line);
        let end = span.end - usize::from(self.input[span.clone()].ends_with(b"\n"));
        let within = |offset: usize| offset.clamp(self.cursor, self.region.end);
        within(span.start)..within(end)
    }

    fn signature(&self, check: &Check<'a>) -> Signature {
        Signature::of_pattern(&self.elements(check))
    }

    fn elements(&self, check: &Check<'a>) -> Vec<Element> {
        elements(check, self.checks, &self.searcher)
    }
}
