//! The instructions between dispatch and retirement, and how they wait for each other's results.

use std::ops::{Index, IndexMut};

use backlit_mca_format::Register;

use super::Count;
use super::memory::{GroupId, Wait};
use super::registers::Producer;
use super::steady::Description;
use super::task::Task;

/// Who waits for a write that has not issued.
#[derive(Clone, Copy)]
pub(super) struct Consumer {
    pub(super) instruction: Count,
    /// Which of its inputs this is: its partial writes count first, by their index, and then its reads.
    pub(super) input: u32,
    /// Which of the producer's writes it needs.
    pub(super) write: u32,
}

/// The latest of the values that one input of an instruction waits for.
#[derive(Clone, Copy)]
pub(super) struct InputWait {
    arrives: Count,
    pub(super) wait: Wait,
    pub(super) register: Register,
}

/// One instruction of the run.
pub(super) struct Flight<'a> {
    pub(super) task: &'a Task,
    /// Its place in the block.
    pub(super) index: usize,
    /// How many of the writes that it waits for have not issued.
    pub(super) unknown_inputs: u32,
    /// When the others let it issue.
    pub(super) inputs_ready: Count,
    /// Its place in the list of those that wait for an instruction to issue, while it is one.
    pub(super) blocked_at: usize,
    pub(super) issued: Option<Count>,
    /// Whether renaming did all its work.
    pub(super) is_removed: bool,
    pub(super) is_executed: bool,
    pub(super) group: Option<GroupId>,
    pub(super) consumers: Vec<Consumer>,
    /// By input. Only the search for bottlenecks fills it.
    pub(super) waits: Vec<Option<InputWait>>,
}

pub(super) struct Window<'a> {
    /// A ring, which also holds the retired instructions that a forwarding delay can still reach.
    flights: Vec<Flight<'a>>,
    /// The oldest instruction that has not retired.
    pub(super) oldest: Count,
    /// The next one to be dispatched.
    pub(super) next: Count,
    /// The longest forwarding delay in the block.
    longest_delay: Count,
    keeps_waits: bool,
}

impl<'a> Window<'a> {
    /// `capacity` is the most instructions that can be in flight, and `total` how many there are to run.
    pub(super) fn new(tasks: &'a [Task], capacity: u32, total: Count, keeps_waits: bool) -> Self {
        const LARGEST: Count = 1 << 17;
        let longest_delay =
            tasks.iter().map(|task| task.costs.entry.forwarding_delay().into()).max().unwrap_or(0);
        let length =
            (Count::from(capacity) * (longest_delay + 1)).min(total).min(LARGEST).next_power_of_two();
        let unused = |_| Flight {
            task: &tasks[0],
            index: 0,
            unknown_inputs: 0,
            inputs_ready: 0,
            blocked_at: 0,
            issued: None,
            is_removed: false,
            is_executed: false,
            group: None,
            consumers: Vec::new(),
            waits: Vec::new(),
        };
        Self { flights: (0..length).map(unused).collect(), oldest: 0, next: 0, longest_delay, keeps_waits }
    }

    pub(super) fn admit(&mut self, task: &'a Task, index: usize) -> Count {
        let (instruction, keeps_waits) = (self.next, self.keeps_waits);
        self.next += 1;
        let flight = &mut self[instruction];
        (flight.task, flight.index, flight.inputs_ready) = (task, index, 0);
        (flight.issued, flight.group, flight.is_removed, flight.is_executed) = (None, None, false, false);
        if keeps_waits {
            flight.waits.clear();
            flight.waits.resize(task.writes.len() + task.reads.len(), None);
        }
        instruction
    }

    /// Makes an input of `instruction` wait for a write. `advance` is how long after issue it is needed.
    #[inline]
    pub(super) fn depend(
        &mut self,
        instruction: Count,
        input: usize,
        advance: i64,
        producer: Producer,
        now: Count,
    ) {
        let has_retired = producer.instruction < self.oldest;
        if has_retired && (advance >= 0 || self.next - producer.instruction > self.flights.len() as Count) {
            return;
        }
        let consumer = Consumer { instruction, input: input as u32, write: producer.write };
        let source = &mut self[producer.instruction];
        let Some(issued) = source.issued else {
            source.consumers.push(consumer);
            self[instruction].unknown_inputs += 1;
            return;
        };
        let executed = issued + Count::from(source.task.latency);
        let written = issued + Count::from(source.task.writes[producer.write as usize].latency);
        // In LLVM a finished write stops ageing until it retires, so a forwarding delay starts afresh.
        let written = if has_retired { executed } else { written + now.saturating_sub(executed) };
        self.deliver(consumer, producer.instruction, written, now);
    }

    /// Tells an instruction's consumers when its results come. `unblocked` gets the
    /// `blocked_at` of those that now know all their inputs.
    #[inline]
    pub(super) fn issue(&mut self, instruction: Count, now: Count, unblocked: &mut Vec<usize>) {
        let flight = &mut self[instruction];
        flight.issued = Some(now);
        let (task, mut consumers) = (flight.task, std::mem::take(&mut flight.consumers));
        if self.keeps_waits {
            consumers.sort_by_key(|consumer| consumer.write);
        }
        for consumer in consumers.drain(..) {
            self.deliver(
                consumer,
                instruction,
                now + Count::from(task.writes[consumer.write as usize].latency),
                now,
            );
            let waiting = &mut self[consumer.instruction];
            waiting.unknown_inputs -= 1;
            if waiting.unknown_inputs == 0 {
                unblocked.push(waiting.blocked_at);
            }
        }
        self[instruction].consumers = consumers;
    }

    #[inline]
    fn deliver(&mut self, consumer: Consumer, producer: Count, written: Count, now: Count) {
        let register = self.keeps_waits.then(|| self[producer].task.writes[consumer.write as usize].register);
        let (flight, input) = (&mut self[consumer.instruction], consumer.input as usize);
        let (arrives, lets_issue) = match flight.task.writes.get(input) {
            // A partial write need only finish after the write that it merges into.
            Some(partial) => (written, written.saturating_sub(partial.latency.saturating_sub(1).into())),
            None => {
                let arrives = written
                    .saturating_add_signed(-flight.task.reads[input - flight.task.writes.len()].advance);
                (arrives, arrives)
            }
        };
        flight.inputs_ready = flight.inputs_ready.max(lets_issue);
        if let Some(register) = register
            && arrives > flight.waits[input].map_or(now, |latest| latest.arrives.max(now))
        {
            flight.waits[input] = Some(InputWait {
                arrives,
                wait: Wait { instruction: producer, cycles: arrives - now },
                register,
            });
        }
    }

    /// The oldest instruction that can still affect a later one.
    pub(super) fn oldest_of_interest(&self, now: Count) -> Count {
        let is_recent = |&retired: &Count| {
            self[retired].issued.is_some_and(|issued| {
                issued + Count::from(self[retired].task.latency) + self.longest_delay > now
            })
        };
        let first_held = if self.longest_delay == 0 {
            self.oldest
        } else {
            self.next.saturating_sub(self.flights.len() as Count)
        };
        (first_held..self.oldest).find(is_recent).unwrap_or(self.oldest)
    }

    pub(super) fn describe_waits(&self, instruction: Count, description: &mut Description) {
        for input in &self[instruction].waits {
            description.number(input.is_some());
            if let Some(InputWait { arrives, wait, register }) = *input {
                description.time(arrives);
                wait.describe(description);
                description.number((register.kind as u64) << 8 | u64::from(register.number));
            }
        }
    }

    pub(super) fn describe(&self, instruction: Count, description: &mut Description) {
        let flight = &self[instruction];
        description.number(
            u64::from(flight.issued.is_some())
                + 2 * u64::from(flight.is_removed)
                + 4 * u64::from(flight.is_executed),
        );
        description.time(flight.issued.map_or(flight.inputs_ready, |issued| {
            issued + Count::from(flight.task.latency) + self.longest_delay
        }));
        description.number(flight.unknown_inputs);
        description.number(flight.consumers.len() as u64);
        for consumer in &flight.consumers {
            description.instruction(consumer.instruction);
            description.number(u64::from(consumer.input) << 32 | u64::from(consumer.write));
        }
    }
}

impl<'a> Index<Count> for Window<'a> {
    type Output = Flight<'a>;

    fn index(&self, instruction: Count) -> &Flight<'a> {
        &self.flights[instruction as usize & (self.flights.len() - 1)]
    }
}

impl IndexMut<Count> for Window<'_> {
    fn index_mut(&mut self, instruction: Count) -> &mut Self::Output {
        let slot = instruction as usize & (self.flights.len() - 1);
        &mut self.flights[slot]
    }
}
