//! Matching with back-references, which no automaton can do.
//!
//! A path's future depends only on its instruction, its position and the groups that are referred
//! to, so no such state is explored twice. That leaves polynomial time, and a budget caps it.

use std::ops::Range;

use backlit_tool::Cancel;
use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{Instruction, Program};
use super::{Stop, allow};

/// Numbering a context takes about as long as this many steps.
const STEPS_PER_CONTEXT: usize = 16;
const STEPS_BETWEEN_POLLS: usize = 1 << 14;
/// These bound the memory. Forgetting states costs only time.
const MOST_STATES: usize = 1 << 19;
const MOST_FRAMES: usize = 1 << 22;

const UNSET: usize = usize::MAX;

enum Frame {
    Resume { index: usize, at: usize },
    Restore { slot: usize, value: usize, context: usize },
}

/// One search of one input.
pub(super) struct Backtracker<'a> {
    instructions: &'a [Instruction],
    /// Bit `n` is set when there is a back-reference to group `n`.
    referenced: u16,
    input: &'a [u8],
    cancel: &'a Cancel,
    slots: Vec<usize>,
    stack: Vec<Frame>,
    /// A number for the current values of the slots that back-references read.
    context: usize,
    contexts: FxHashMap<Vec<usize>, usize>,
    explored: FxHashSet<(usize, usize, usize)>,
    steps: usize,
}

impl<'a> Backtracker<'a> {
    pub(super) fn new(program: &'a Program, referenced: u16, input: &'a [u8], cancel: &'a Cancel) -> Self {
        Self {
            instructions: &program.instructions,
            referenced,
            input,
            cancel,
            slots: vec![UNSET; 2 * program.groups.len()],
            stack: Vec::new(),
            context: 0,
            contexts: FxHashMap::default(),
            explored: FxHashSet::default(),
            steps: 0,
        }
    }

    /// The groups of the longest match from `start`, with the whole match first. Of equally long
    /// matches, the greediest wins. `possible_ends` lists, in order, where a match may end.
    pub(super) fn longest(
        &mut self,
        start: usize,
        mut possible_ends: impl FnMut() -> Result<Vec<usize>, Stop>,
    ) -> Result<Option<Vec<Range<usize>>>, Stop> {
        let mut best: Option<Vec<Range<usize>>> = None;
        let mut ends = Vec::new();
        self.stack.push(Frame::Resume { index: 0, at: start });
        while let Some(frame) = self.stack.pop() {
            let end = match frame {
                Frame::Resume { index, at } => self.follow(index, at, start)?,
                Frame::Restore { slot, value, context } => {
                    (self.slots[slot], self.context) = (value, context);
                    None
                }
            };
            let Some(end) = end.filter(|&end| best.as_ref().is_none_or(|groups| groups[0].end < end)) else {
                continue;
            };
            if ends.is_empty() {
                ends = possible_ends()?;
            }
            if ends.binary_search(&end).is_ok() {
                best = Some(self.slots.chunks(2).map(|pair| pair[0]..pair[1]).collect());
                if ends.last() == Some(&end) {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Follows the preferred path to its end, and stacks the ways not taken.
    fn follow(&mut self, mut index: usize, mut at: usize, start: usize) -> Result<Option<usize>, Stop> {
        while let Some(instruction) = self.instructions.get(index) {
            self.spend(1, start)?;
            index += 1;
            match *instruction {
                Instruction::Consume(set) if self.input.get(at).is_some_and(|&byte| set.contains(byte)) => {
                    at += 1
                }
                Instruction::Look(look) if look.holds(self.input, at) => {}
                Instruction::Jump(target) => index = target,
                Instruction::Fork(first, second) if self.explored.insert((index, at, self.context)) => {
                    self.stack.push(Frame::Resume { index: second, at });
                    index = first;
                }
                Instruction::Save(slot) => self.save(slot, at, start)?,
                Instruction::BackReference(group) => {
                    let text = self.input.get(self.slots[2 * group]..self.slots[2 * group + 1]);
                    self.spend(text.map_or(0, |text| text.len() / 64), start)?;
                    match text {
                        Some(text) if self.input[at..].starts_with(text) => at += text.len(),
                        _ => return Ok(None),
                    }
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(at))
    }

    fn save(&mut self, slot: usize, at: usize, start: usize) -> Result<(), Stop> {
        let value = std::mem::replace(&mut self.slots[slot], at);
        self.stack.push(Frame::Restore { slot, value, context: self.context });
        let is_read = |slot: &usize| *slot < 20 && self.referenced & 1 << (slot / 2) != 0;
        if is_read(&slot) {
            let read = (0..20).filter(is_read).map(|slot| self.slots[slot]).collect();
            // The count of steps is a number that no other context has had.
            self.context = *self.contexts.entry(read).or_insert(self.steps);
            self.spend(STEPS_PER_CONTEXT, start)?;
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize, start: usize) -> Result<(), Stop> {
        let before = self.steps / STEPS_BETWEEN_POLLS;
        self.steps += steps;
        if self.steps / STEPS_BETWEEN_POLLS == before {
            return Ok(());
        }
        allow(self.steps, start, self.cancel)?;
        if self.stack.len() > MOST_FRAMES {
            return Err(Stop::TooCostly);
        }
        if self.explored.len() + self.contexts.len() > MOST_STATES {
            self.explored.clear();
            self.contexts.clear();
        }
        Ok(())
    }
}
