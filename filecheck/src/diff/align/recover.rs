//! Finding the way back after a failure: the nearest place where checks and input agree again.

use std::ops::Range;

use super::{Aligner, Placed};
use crate::checks::{Check, Kind, Shape};
use crate::verify::{Halt, is_on_its_line};

/// The most checks that one recovery settles. The next failure starts another.
const WINDOW: usize = 256;
/// How many checks must follow on from a match before it is believed. Code repeats itself.
const WITNESSES: usize = 2;
/// How many are asked at most, and how many of those that may skip lines.
const MOST_WITNESSES: usize = 12;
const SPARSE_WITNESSES: usize = 6;
/// The distances, in checks plus lines, within which a way back is sought, nearest first.
const NEAR: usize = 8;
const FURTHER: [usize; 2] = [128, usize::MAX / 2];

/// A check, by its index after the failed one, with the line that it matches.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub(super) index: usize,
    pub(super) line: usize,
}

impl<'a> Aligner<'a> {
    /// Places the failed check that `rest` starts with and those up to the way back, and says how
    /// many they are. `early` is the failed check's match on the line of the previous one.
    pub(super) fn recover(
        &mut self,
        rest: &'a [Check<'a>],
        early: Option<Range<usize>>,
    ) -> Result<usize, Halt<'a>> {
        if rest[0].kind == Kind::Same {
            self.settle_same(&rest[0])?;
            return Ok(1);
        }
        let first_line = self.first_open_line(&rest[0]);
        let window = &rest[..rest.len().min(WINDOW)];
        let run = 1 + window[1..]
            .iter()
            .take_while(|check| check.kind.follows_on() || check.kind == Kind::Not)
            .count();
        let mut anchor = self.anchor(rest, run, first_line..usize::MAX, NEAR)?;
        let mut fence = Anchor { index: window.len(), line: usize::MAX };
        if anchor.is_none() {
            fence = self.fence(window, 1, self.cursor)?.unwrap_or(fence);
            // A fence with common words may match inside the very lines that are missing.
            let lines = first_line..fence.line.max(first_line + fence.index + NEAR);
            for radius in FURTHER {
                if anchor.is_none() {
                    anchor = self.anchor(rest, fence.index, lines.clone(), radius)?;
                }
            }
        }

        let first = self.placements.len();
        let mut end = anchor.unwrap_or(fence);
        if end.index == WINDOW && run == WINDOW {
            // The run goes on past the window, whose checks must not take the lines of the later ones.
            end.line = first_line + 2 * WINDOW;
        }
        self.settle_gap(&rest[..end.index], first_line..end.line)?;
        if let Some(Anchor { index, line }) = anchor {
            self.settle(&rest[index], line)?;
        }
        if let (Some(span), Some(placed)) = (early, self.placements.get_mut(first))
            && matches!(placed.result, Placed::Matched | Placed::Missing { .. })
        {
            (placed.result, placed.span, placed.extra) = (Placed::Misplaced, span, 0..0);
            placed.expected.text = rest[0].text.to_vec();
        }
        Ok(end.index + usize::from(anchor.is_some()))
    }

    /// Whether the checks after the first of `rest` fit better before its match at `span`.
    pub(super) fn is_leap(&mut self, rest: &'a [Check<'a>], span: &Range<usize>) -> Result<bool, Halt<'a>> {
        let skipped = self.first_open_line(&rest[0])..self.lines.containing(span.start);
        Ok(match positive(&rest[1..]).next() {
            Some(next) if next.kind.follows_on() => self.anchor(rest, 2, skipped, FURTHER[1])?.is_some(),
            Some(next) => {
                self.find(next, self.cursor..span.start)?.is_some()
                    && (self.find(next, span.end..self.region.end)?.is_none()
                        || self.fit_within(&rest[1..], self.cursor..span.start)?)
            }
            None => false,
        })
    }

    /// The first line that `check` could be meant for.
    pub(super) fn first_open_line(&self, check: &Check<'_>) -> usize {
        let line = self.lines.containing(self.cursor);
        let is_used_up = self.input[self.cursor..self.lines.span(line).end].trim_ascii().is_empty();
        line + usize::from(check.kind.follows_on() || is_used_up)
    }

    /// The first check from `checks[first]` on that may skip lines and that matches after `from`.
    pub(super) fn fence(
        &mut self,
        checks: &'a [Check<'a>],
        first: usize,
        from: usize,
    ) -> Result<Option<Anchor>, Halt<'a>> {
        let before = self.searcher.values.checkpoint();
        let mut fence = None;
        for (index, check) in checks.iter().enumerate().take(WINDOW) {
            if index >= first
                && !check.kind.follows_on()
                && check.kind != Kind::Not
                && let Some(span) = self.find(check, from..self.region.end)?
            {
                let is_end = matches!(check.shape, Shape::End);
                fence = Some(Anchor { index, line: self.lines.containing(span.start) + usize::from(is_end) });
                break;
            }
            self.lose_definitions(check);
        }
        self.searcher.values.roll_back(before);
        Ok(fence)
    }

    /// The nearest NEXT among the first `count` of `rest` that matches in `lines` with witnesses.
    fn anchor(
        &mut self,
        rest: &'a [Check<'a>],
        count: usize,
        lines: Range<usize>,
        mut radius: usize,
    ) -> Result<Option<Anchor>, Halt<'a>> {
        let before = self.searcher.values.checkpoint();
        let mut nearest = None;
        for (index, check) in rest.iter().enumerate().take(count) {
            let end = lines.end.min(lines.start + radius.saturating_sub(index)).min(self.lines.count());
            let mut line = if check.kind == Kind::Next { lines.start } else { end };
            let limit = self.region.end.min(self.lines.span(end).start);
            while line < end
                && let Some(span) = self.find(check, self.lines.span(line).start..limit)?
            {
                let found = self.lines.containing(span.start);
                if let Some(penalty) = self.doubt(&rest[index + 1..], span.end)? {
                    let distance = index + found.saturating_sub(lines.start) + penalty;
                    if nearest.is_none() || distance < radius {
                        (nearest, radius) = (Some(Anchor { index, line: found }), distance);
                    }
                    break;
                }
                line = line.max(found) + 1;
            }
            self.lose_definitions(check);
        }
        self.searcher.values.roll_back(before);
        Ok(nearest)
    }

    /// How far `after` follow on from the last search's match, which ends at `end`: not far enough
    /// to believe it, or far enough, with a small penalty if another failure comes soon.
    fn doubt(&mut self, after: &'a [Check<'a>], mut end: usize) -> Result<Option<usize>, Halt<'a>> {
        let before = self.searcher.values.checkpoint();
        let (mut witnesses, mut penalty) = (0, 0);
        for check in positive(after).take(MOST_WITNESSES).take_while(|check| check.kind.follows_on()) {
            self.searcher.commit();
            match self.find(check, self.nearby(end))? {
                Some(span) if is_on_its_line(check.kind, &self.input[end..span.start]) => end = span.end,
                _ => {
                    penalty = 2;
                    break;
                }
            }
            witnesses += 1;
        }
        self.searcher.values.roll_back(before);
        Ok((witnesses >= WITNESSES).then_some(penalty))
    }

    /// Whether the first few of `checks` match in order in `within`, on whatever lines.
    fn fit_within(&mut self, checks: &'a [Check<'a>], mut within: Range<usize>) -> Result<bool, Halt<'a>> {
        for check in positive(checks).take(SPARSE_WITNESSES) {
            let Some(span) = self.find(check, within.clone())? else {
                return Ok(false);
            };
            within.start = span.end;
        }
        Ok(true)
    }
}

fn positive<'a>(checks: &'a [Check<'a>]) -> impl Iterator<Item = &'a Check<'a>> {
    checks.iter().filter(|check| check.kind != Kind::Not)
}
