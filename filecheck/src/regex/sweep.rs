//! Following every path through a regular program at once, forwards or backwards.
//!
//! This finds a match's start and its longest end, and divides it among the groups. Each sweep
//! takes time in proportion to the program's size and the match's length.

use std::ops::Range;

use backlit_tool::Cancel;

use super::program::{Instruction, Program};
use super::{MOST_TABLE_BYTES, Stop, allow};

#[derive(Debug)]
pub(super) struct Sweeper {
    program: Program,
    /// For each instruction, those that lead to it without consuming.
    sources: Vec<Vec<usize>>,
    /// The round in which each instruction was last reached. Each position has its own round.
    seen: Vec<usize>,
    round: usize,
    /// How many instructions all the rounds have reached.
    steps: usize,
    pending: Vec<usize>,
    next: Vec<usize>,
}

impl Sweeper {
    pub(super) fn new(program: Program) -> Self {
        let mut sources = vec![Vec::new(); program.instructions.len() + 1];
        for (index, instruction) in program.instructions.iter().enumerate() {
            match *instruction {
                Instruction::Look(_) => sources[index + 1].push(index),
                Instruction::Jump(target) => sources[target].push(index),
                Instruction::Fork(first, second) => {
                    sources[first].push(index);
                    sources[second].push(index);
                }
                _ => {}
            }
        }
        Self {
            seen: vec![0; sources.len()],
            program,
            sources,
            round: 0,
            steps: 0,
            pending: Vec::new(),
            next: Vec::new(),
        }
    }

    /// The first start, from `within.start` on, of a match that ends at `within.end`.
    pub(super) fn first_start(
        &mut self,
        input: &[u8],
        within: Range<usize>,
        cancel: &Cancel,
    ) -> Result<usize, Stop> {
        let mut start = within.end;
        self.backwards(input, within, cancel, |at, is_live| {
            if is_live(0) {
                start = at;
            }
        })?;
        Ok(start)
    }

    /// The ends of the matches from `start`, in rising order.
    pub(super) fn ends(&mut self, input: &[u8], start: usize, cancel: &Cancel) -> Result<Vec<usize>, Stop> {
        let mut ends = Vec::new();
        self.forwards(0..self.program.instructions.len(), input, start..input.len(), cancel, |at| {
            ends.push(at)
        })?;
        Ok(ends)
    }

    /// What each group took of the match at `span`, by its number. Only outer groups are meaningful.
    pub(super) fn divide(
        &mut self,
        input: &[u8],
        span: Range<usize>,
        cancel: &Cancel,
    ) -> Result<Vec<Range<usize>>, Stop> {
        let cuts = self.program.cuts.clone();
        let width = span.len() + 1;
        let size = cuts.len().checked_mul(width).filter(|&size| size <= MOST_TABLE_BYTES);
        let mut rest_matches = vec![false; size.ok_or(Stop::TooWide)?];
        let cell = |cut: usize, at: usize| cut * width + at - span.start;
        self.backwards(input, span.clone(), cancel, |at, is_live| {
            for (cut, &instruction) in cuts.iter().enumerate() {
                rest_matches[cell(cut, at)] = is_live(instruction);
            }
        })?;
        let mut places = vec![span.start; cuts.len()];
        for cut in 1..cuts.len() {
            self.forwards(cuts[cut - 1]..cuts[cut], input, places[cut - 1]..span.end, cancel, |at| {
                if rest_matches[cell(cut, at)] {
                    places[cut] = at;
                }
            })?;
        }
        Ok(self.program.groups.iter().map(|cuts| places[cuts.start]..places[cuts.end]).collect())
    }

    /// Runs the instructions in `part` from `within.start`, and reports each place where they end.
    fn forwards(
        &mut self,
        part: Range<usize>,
        input: &[u8],
        within: Range<usize>,
        cancel: &Cancel,
        mut report: impl FnMut(usize),
    ) -> Result<(), Stop> {
        self.next.clear();
        self.next.push(part.start);
        for at in within.start..=within.end {
            if !self.start_round(cancel)? {
                break;
            }
            while let Some(index) = self.visit() {
                if index == part.end {
                    report(at);
                    continue;
                }
                match self.program.instructions[index] {
                    Instruction::Consume(set) if input.get(at).is_some_and(|&byte| set.contains(byte)) => {
                        self.next.push(index + 1);
                    }
                    Instruction::Look(look) if look.holds(input, at) => self.pending.push(index + 1),
                    Instruction::Jump(target) => self.pending.push(target),
                    Instruction::Fork(first, second) => self.pending.extend([first, second]),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Reports, for each place, the instructions from which the program can end at `within.end`.
    fn backwards(
        &mut self,
        input: &[u8],
        within: Range<usize>,
        cancel: &Cancel,
        mut report: impl FnMut(usize, &dyn Fn(usize) -> bool),
    ) -> Result<(), Stop> {
        self.next.clear();
        self.next.push(self.program.instructions.len());
        for at in (within.start..=within.end).rev() {
            if !self.start_round(cancel)? {
                break;
            }
            while let Some(index) = self.visit() {
                let instructions = &self.program.instructions;
                self.pending.extend(self.sources[index].iter().filter(|&&source| {
                    match instructions[source] {
                        Instruction::Look(look) => look.holds(input, at),
                        _ => true,
                    }
                }));
                if let ([.., Instruction::Consume(set)], [.., byte]) = (&instructions[..index], &input[..at])
                    && set.contains(*byte)
                {
                    self.next.push(index - 1);
                }
            }
            report(at, &|index| self.seen[index] == self.round);
        }
        Ok(())
    }

    /// Moves to the next position, and says whether any path got there.
    fn start_round(&mut self, cancel: &Cancel) -> Result<bool, Stop> {
        allow(self.steps, self.round, cancel)?;
        self.round += 1;
        std::mem::swap(&mut self.pending, &mut self.next);
        Ok(!self.pending.is_empty())
    }

    /// The next pending instruction that this round has not seen.
    fn visit(&mut self) -> Option<usize> {
        loop {
            let index = self.pending.pop()?;
            if std::mem::replace(&mut self.seen[index], self.round) != self.round {
                self.steps += 1;
                return Some(index);
            }
        }
    }
}
