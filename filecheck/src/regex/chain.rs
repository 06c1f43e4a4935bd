//! The matcher for the common shapes: text, runs of a class, anchors and back-references in a row.
//!
//! It needs no compile step, and gives up once its work outgrows the text that it has looked at.
//!
//! Without back-references, the first match that greedy runs find is the POSIX one. If another
//! ended later, the two would cross inside some run, and the greedy one could have switched over.

use std::ops::Range;

use memchr::{memchr, memchr2};

use super::MOST_FILLED_BYTES;
use super::byte_set::{ByteSet, Look};
use super::syntax::Node;
use crate::text::find_bytes;

/// The work allowed to any search, and for each byte of input that it has reached.
const FREE_WORK: usize = 8192;
const WORK_PER_BYTE: usize = 32;

/// One element of an expression that a chain can match.
#[derive(Clone, Debug)]
pub(super) enum Link {
    Byte(u8),
    Run(Run),
    Look(Look),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    set: ByteSet,
    min: usize,
    max: usize,
}

/// Appends the links of `node`, or returns `None` if it has a shape that a chain cannot match.
pub(super) fn add_links(node: &Node, ignore_case: bool, links: &mut Vec<Link>) -> Option<()> {
    match node {
        Node::Byte(byte) => links.push(Link::Byte(*byte)),
        Node::Set(set) => links.push(Link::Run(Run { set: *set, min: 1, max: 1 })),
        Node::Look(look) => links.push(Link::Look(*look)),
        Node::Group(_, inside) => add_links(inside, ignore_case, links)?,
        Node::Sequence(items) => items.iter().try_for_each(|item| add_links(item, ignore_case, links))?,
        Node::Repeat { operand, min, max } => {
            let set = match **operand {
                Node::Byte(byte) => ByteSet::of(byte, ignore_case),
                Node::Set(set) => set,
                _ => return None,
            };
            let max = max.map_or(usize::MAX, |max| max as usize);
            links.push(Link::Run(Run { set, min: *min as usize, max }));
        }
        Node::Choice(_) | Node::BackReference(_) => return None,
    }
    Some(())
}

#[derive(Debug)]
enum Step {
    /// A part of [`Chain::text`].
    Text(Range<usize>),
    Run {
        run: Run,
        /// The run was tried from `tried.0`, where it reached `tried.1`. The steps after it failed
        /// at each of those ends, and would again.
        tried: Option<(usize, usize)>,
        /// The shortest end of the current try that is not known to fail.
        floor: usize,
    },
    Look(Look),
    /// The text that these earlier steps matched.
    Again(Range<usize>),
}

/// The search was cut short, and the general matcher must answer.
#[derive(Debug)]
pub(crate) struct GaveUp;

/// A pattern under construction and its search's state. One chain is reused, to spare allocations.
#[derive(Debug, Default)]
pub(crate) struct Chain {
    ignore_case: bool,
    steps: Vec<Step>,
    text: Vec<u8>,
    /// The steps before this one take no more text.
    sealed: usize,
    has_back_reference: bool,
    /// Where each step starts, and where the last ends, in the current try and in the best match.
    trying: Vec<usize>,
    best: Vec<usize>,
    work: usize,
    reached: usize,
}

impl Chain {
    pub(crate) fn new(ignore_case: bool) -> Self {
        Self { ignore_case, ..Self::default() }
    }

    pub(crate) fn clear(&mut self) {
        self.steps.clear();
        self.text.clear();
        (self.sealed, self.has_back_reference) = (0, false);
    }

    pub(crate) fn push_text(&mut self, text: &[u8]) {
        let start = self.text.len();
        self.text.extend_from_slice(text);
        match &mut self.steps[self.sealed..] {
            [.., Step::Text(last)] => last.end = self.text.len(),
            _ if text.is_empty() => {}
            _ => self.steps.push(Step::Text(start..self.text.len())),
        }
    }

    /// The same for a variable's value, unless the pattern has grown too long.
    pub(crate) fn push_value(&mut self, value: &[u8]) -> Result<(), GaveUp> {
        if self.text.len() + value.len() > MOST_FILLED_BYTES {
            return Err(GaveUp);
        }
        self.push_text(value);
        Ok(())
    }

    pub(super) fn push_links(&mut self, links: &[Link]) {
        for link in links {
            match *link {
                Link::Byte(byte) => self.push_text(&[byte]),
                Link::Run(run) => self.steps.push(Step::Run { run, tried: None, floor: 0 }),
                Link::Look(look) => self.steps.push(Step::Look(look)),
            }
        }
    }

    /// Names the place between what is pushed already and what comes next.
    pub(crate) fn mark(&mut self) -> usize {
        self.sealed = self.steps.len();
        self.sealed
    }

    /// Matches again the text between two marks.
    pub(crate) fn push_back_reference(&mut self, marks: Range<usize>) -> Result<(), GaveUp> {
        // LLVM asks the copy to meet the original's anchors too, which the general matcher does.
        if self.steps[marks.clone()].iter().any(|step| matches!(step, Step::Look(_))) {
            return Err(GaveUp);
        }
        self.has_back_reference = true;
        self.steps.push(Step::Again(marks));
        Ok(())
    }

    /// What lay between two marks in the last match.
    pub(crate) fn span(&self, marks: Range<usize>) -> Range<usize> {
        self.best[marks.start]..self.best[marks.end]
    }

    /// The leftmost-longest match. A chain is searched once for each time that it is built.
    pub(crate) fn find(&mut self, input: &[u8]) -> Result<Option<Range<usize>>, GaveUp> {
        // Whether nothing at all matches depends on how it was spelt.
        if self.steps.is_empty() {
            return Err(GaveUp);
        }
        self.trying.resize(self.steps.len() + 1, 0);
        self.best.clear();
        (self.work, self.reached) = (0, 0);
        let mut from = 0;
        while let Some(start) = self.next_start(input, from) {
            self.reached = self.reached.max(start);
            self.try_at(input, start)?;
            if let Some(&end) = self.best.last() {
                return Ok(Some(start..end));
            }
            from = start + 1;
        }
        Ok(None)
    }

    /// The first place from `from` on at which the first step might match.
    fn next_start(&self, input: &[u8], from: usize) -> Option<usize> {
        let rest = input.get(from..)?;
        let skipped = match &self.steps[0] {
            Step::Text(text) if self.ignore_case => {
                let first = self.text[text.start];
                memchr2(first.to_ascii_lowercase(), first.to_ascii_uppercase(), rest)?
            }
            Step::Text(text) => find_bytes(rest, &self.text[text.clone()])?,
            Step::Look(Look::LineStart) if from > 0 => memchr(b'\n', &input[from - 1..])?,
            Step::Run { run, tried, .. } => {
                let dead = tried.map_or(0, |(_, end)| (end + 1).saturating_sub(from));
                let rest = rest.get(dead..)?;
                dead + if run.min == 0 { 0 } else { rest.iter().position(|&byte| run.set.contains(byte))? }
            }
            _ => 0,
        };
        Some(from + skipped)
    }

    /// Leaves the longest match from `start`, if there is one, in `best`.
    fn try_at(&mut self, input: &[u8], start: usize) -> Result<(), GaveUp> {
        let mut index = 0;
        self.trying[0] = start;
        loop {
            self.work += 1;
            if self.work > FREE_WORK + WORK_PER_BYTE * self.reached {
                return Err(GaveUp);
            }
            if index == self.steps.len() {
                if self.trying.last() > self.best.last() {
                    self.best.clone_from(&self.trying);
                }
                if !self.has_back_reference {
                    return Ok(());
                }
            } else if let Some(end) = self.advance(input, index) {
                index += 1;
                self.trying[index] = end;
                self.reached = self.reached.max(end);
                continue;
            }
            match (0..index).rev().find(|&earlier| self.shorten(input, earlier)) {
                Some(earlier) => index = earlier + 1,
                None => return Ok(()),
            }
        }
    }

    /// Where the step at `index` ends when it takes all that it can.
    fn advance(&mut self, input: &[u8], index: usize) -> Option<usize> {
        let at = self.trying[index];
        let (expected, ignore_case) = match &mut self.steps[index] {
            Step::Look(look) => return look.holds(input, at).then_some(at),
            Step::Text(text) => (&self.text[text.clone()], self.ignore_case),
            // LLVM compares a back-reference exactly, even when it ignores case elsewhere.
            Step::Again(marks) => (&input[self.trying[marks.start]..self.trying[marks.end]], false),
            Step::Run { run, tried, floor } => {
                *floor = at + run.min;
                let mut limit = input.len().min(at.saturating_add(run.max));
                let ahead = tried.filter(|&(_, end)| at <= end);
                if let Some((start, _)) = ahead {
                    if start <= at {
                        return None;
                    }
                    limit = start;
                }
                let mut end = at + run.set.run_length(&input[at..limit]);
                self.work += end - at;
                if let Some((start, far)) = ahead.filter(|&(start, _)| start == end) {
                    // It runs into the last try, so only the ends before that one's are new.
                    (*tried, end) = (Some((at, far)), far.min(start + run.min - 1));
                } else if run.max == usize::MAX && !self.has_back_reference {
                    *tried = Some((at, end));
                }
                return (end >= *floor).then_some(end);
            }
        };
        let found = input.get(at..at + expected.len())?;
        self.work += expected.len() / 16;
        let is_same = if ignore_case { found.eq_ignore_ascii_case(expected) } else { found == expected };
        is_same.then_some(at + found.len())
    }

    /// Makes the step at `index` give back some input, if it is a run that can.
    fn shorten(&mut self, input: &[u8], index: usize) -> bool {
        self.work += 1;
        let Step::Run { floor, .. } = self.steps[index] else {
            return false;
        };
        let spare = &input[floor..self.trying[index + 1]];
        let kept = match self.steps.get(index + 1) {
            Some(Step::Text(text)) => {
                let first = self.text[text.start];
                spare.iter().rposition(|byte| byte.eq_ignore_ascii_case(&first))
            }
            _ => spare.len().checked_sub(1),
        };
        self.work += spare.len() - kept.unwrap_or(0);
        self.trying[index + 1] = floor + kept.unwrap_or(0);
        kept.is_some()
    }
}
