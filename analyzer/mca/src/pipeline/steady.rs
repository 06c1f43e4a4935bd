//! Notices when the machine is in a state that it has been in before, and skips the repeats.
//!
//! The pipeline is deterministic. If its whole state, taken relative to the current cycle and instruction,
//! comes back after some iterations, then so does everything that it records. The run is then shortened
//! by a whole number of such periods and the record is multiplied out, so the result is exact. States are
//! compared in full, never by a hash.

use super::Count;
use super::record::{Period, Record};

/// A state as numbers that do not depend on how far the run has come.
pub(super) struct Description {
    numbers: Vec<u64>,
    now: Count,
    next_instruction: Count,
}

impl Description {
    pub(super) fn number(&mut self, number: impl Into<u64>) {
        self.numbers.push(number.into());
    }

    /// A cycle that something waits for. All that have passed are alike.
    pub(super) fn time(&mut self, cycle: Count) {
        self.numbers.push(cycle.saturating_sub(self.now));
    }

    pub(super) fn instruction(&mut self, instruction: Count) {
        self.numbers.push(self.next_instruction.wrapping_sub(instruction));
    }
}

/// A pipeline at the end of a cycle.
pub(super) trait Describe {
    /// All that adds up over the run.
    type Totals;

    fn totals(&self) -> Self::Totals;
    /// A few numbers of the state, which tell most states apart cheaply.
    fn outline(&self, description: &mut Description);
    /// All the rest.
    fn detail(&self, description: &mut Description);
}

struct Snapshot<T> {
    outline: Vec<u64>,
    detail: Vec<u64>,
    next_instruction: Count,
    totals: T,
}

/// Keeps one snapshot, and replaces it at growing intervals, as in Brent's search for a cycle.
pub(super) struct Watcher<T> {
    snapshot: Option<Snapshot<T>>,
    block_length: Count,
    /// The next look is in the first cycle that dispatches up to this instruction.
    next_look: Count,
    next_snapshot: Count,
    scratch: Vec<u64>,
}

/// A part of the run that need not be simulated.
pub(super) struct Skip {
    pub(super) periods: u64,
    period: Count,
}

impl<T> Watcher<T> {
    /// Nothing before instruction `from` is looked at.
    pub(super) fn new(block_length: usize, from: Count) -> Self {
        Self {
            snapshot: None,
            block_length: block_length as Count,
            next_look: from,
            next_snapshot: from,
            scratch: Vec::new(),
        }
    }

    /// `left` is how many instructions have not entered the pipeline. A skip comes with the totals of one
    /// period ago.
    #[inline]
    pub(super) fn look(
        &mut self,
        state: &impl Describe<Totals = T>,
        now: Count,
        next_instruction: Count,
        left: Count,
    ) -> Option<(Skip, T)> {
        if next_instruction < self.next_look {
            return None;
        }
        self.next_look = (next_instruction + 1).next_multiple_of(self.block_length);
        let mut outline = Description { numbers: std::mem::take(&mut self.scratch), now, next_instruction };
        outline.numbers.clear();
        outline.number(next_instruction % self.block_length);
        state.outline(&mut outline);
        let detail = || {
            let mut detail = Description { numbers: Vec::new(), now, next_instruction };
            state.detail(&mut detail);
            detail.numbers
        };
        if let Some(same) =
            self.snapshot.take_if(|earlier| earlier.outline == outline.numbers && earlier.detail == detail())
        {
            self.next_look = Count::MAX;
            let period = next_instruction - same.next_instruction;
            // One instruction at least stays, or the last skipped cycle would have seen the input end.
            return Some((Skip { periods: left.saturating_sub(1) / period, period }, same.totals));
        }
        if next_instruction >= self.next_snapshot {
            self.next_snapshot = next_instruction + next_instruction / 2;
            self.snapshot = Some(Snapshot {
                outline: outline.numbers.clone(),
                detail: detail(),
                next_instruction,
                totals: state.totals(),
            });
        }
        self.scratch = outline.numbers;
        None
    }
}

impl Skip {
    /// Returns how many instructions it stands for.
    pub(super) fn apply(&self, record: &mut Record, earlier: Record) -> Count {
        record.period = Some(Period { cycles: record.cycles - earlier.cycles, instructions: self.period });
        record.repeat_since(earlier, self.periods);
        self.periods * self.period
    }
}
