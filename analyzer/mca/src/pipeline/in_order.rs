//! The in-order pipeline, where an instruction issues as it is dispatched and retires as it finishes.

use backlit_tool::{Cancel, Error};

use super::memory::{GroupId, Memory};
use super::ports::{Ports, Taken};
use super::record::{Record, Stall};
use super::registers::{Producer, Registers};
use super::steady::{Describe, Description, Watcher};
use super::task::Task;
use super::{Count, Options};
use crate::model::Processor;

#[derive(Clone, Copy)]
struct Flight {
    instruction: Count,
    group: Option<GroupId>,
    finishes: Count,
}

/// The next instruction, which could not issue.
struct Stalled {
    group: Option<GroupId>,
    /// When it tries again.
    until: Count,
    /// What the statistics count it as, if anything.
    counted_as: Option<Stall>,
}

struct Core<'a> {
    tasks: &'a [Task],
    width: u32,
    now: Count,
    next: Count,
    /// The micro-ops that can still issue in this cycle.
    slots: u32,
    stalled: Option<Stalled>,
    /// An instruction that is too wide for one cycle, and its micro-ops that are left.
    carried: Option<(Flight, u32)>,
    executing: Vec<Flight>,
    /// When each instruction of the block last issued.
    last_issue: Vec<Count>,
    /// Results are written in order, so none comes before this cycle.
    last_write: Count,
    /// How many instructions finished and never retired.
    lost: u64,
    ports: Ports<'a>,
    registers: Registers,
    memory: Memory,
    record: Record,
    producers: Vec<Producer>,
    taken: Vec<Taken>,
}

pub(super) fn simulate(
    tasks: &[Task],
    processor: &Processor,
    options: Options,
    cancel: &Cancel,
) -> Result<Record, Error> {
    let mut core = Core {
        tasks,
        width: processor.machine.dispatch_width.into(),
        now: 0,
        next: 0,
        slots: 0,
        stalled: None,
        carried: None,
        executing: Vec::new(),
        last_issue: vec![0; tasks.len()],
        last_write: 0,
        lost: 0,
        ports: Ports::new(processor, tasks),
        registers: Registers::new(&processor.machine, 0),
        memory: Memory::new(options),
        record: Record::new(tasks, &processor.machine, options),
        producers: Vec::new(),
        taken: Vec::new(),
    };
    let shown = core.record.timeline.len() as Count;
    let mut watcher = Watcher::new(tasks.len(), shown);
    let mut total = tasks.len() as Count * Count::from(options.iterations);
    while core.next < total || !core.executing.is_empty() || core.carried.is_some() {
        cancel.check()?;
        let (progress, stalls) = (core.progress(), core.record.stalls);
        core.cycle(total);
        if core.executing.iter().all(|flight| flight.instruction >= shown)
            && let Some((skip, earlier)) = watcher.look(&core, core.now, core.next, total - core.next)
        {
            total -= skip.apply(&mut core.record, earlier);
        }
        core.now += 1;
        if core.progress() == progress {
            let idle = core.next_event() - core.now;
            core.record.repeat_idle_cycle(stalls, idle);
            core.now += idle;
        }
    }
    Ok(core.record)
}

impl<'a> Core<'a> {
    fn index(&self, instruction: Count) -> usize {
        (instruction % self.tasks.len() as Count) as usize
    }

    fn task(&self, instruction: Count) -> &'a Task {
        &self.tasks[self.index(instruction)]
    }

    fn cycle(&mut self, total: Count) {
        self.slots = self.width;
        self.ports.start_cycle(self.now);
        self.finish_executing();
        self.continue_carried();
        if let Some(stalled) = self.stalled.take_if(|stalled| stalled.until <= self.now) {
            self.try_issue(stalled.group);
        }
        while self.next < total && self.stalled.is_none() && self.carried.is_none() {
            let task = self.task(self.next);
            if task.uops > self.slots && task.uops <= self.width {
                break;
            }
            let group = task.uses_memory().then(|| self.memory.dispatch(task, self.next, self.now));
            self.try_issue(group);
        }
        if let Some(stall) = self.stalled.as_ref().and_then(|stalled| stalled.counted_as) {
            self.record.stall(stall);
        }
        self.record.end_cycle();
    }

    /// If a cycle leaves these numbers alone, then no instruction has moved.
    fn progress(&self) -> (Count, usize, Option<u32>) {
        (self.next, self.executing.len(), self.carried.map(|(_, left)| left))
    }

    /// After a cycle in which nothing moved, the first in which something can.
    fn next_event(&self) -> Count {
        let ends = self.executing.iter().map(|flight| flight.finishes);
        ends.chain(self.stalled.as_ref().map(|stalled| stalled.until)).min().unwrap_or(0).max(self.now)
    }

    fn finish_executing(&mut self) {
        while let Some(at) = self.executing.iter().position(|flight| flight.finishes <= self.now) {
            let flight = self.executing.swap_remove(at);
            match self.carried {
                None => self.retire(flight),
                Some((carried, _)) if carried.instruction == flight.instruction => {}
                // LLVM loses sight of an instruction that finishes while another is carried over. It is
                // never shown as retired, and its registers are never freed.
                Some(_) => {
                    self.lost += 1;
                    self.leave_memory(flight);
                }
            }
        }
    }

    fn continue_carried(&mut self) {
        let Some((flight, left)) = self.carried.take() else { return };
        let issued = left.min(self.slots);
        self.slots -= issued;
        if issued < left {
            self.carried = Some((flight, left - issued));
        } else if flight.finishes <= self.now {
            self.executing.retain(|other| other.instruction != flight.instruction);
            self.retire(flight);
        }
    }

    fn try_issue(&mut self, group: Option<GroupId>) {
        let task = self.task(self.next);
        let first_write = self.now
            + Count::from(task.writes.iter().map(|write| write.latency).fold(task.latency, u32::min));
        let (until, counted_as) = if let Some(until) = self.first_late_source(task) {
            (until, Some(Stall::Registers))
        } else if self.ports.obstacles(&task.costs.demand) != 0 {
            (self.now + 1, Some(Stall::Group))
        } else if group.is_some_and(|group| !self.memory.is_ready(group)) {
            (self.now + 1, None)
        } else if first_write < self.last_write {
            (self.now + self.last_write - first_write, None)
        } else {
            return self.issue(task, group);
        };
        self.stalled = Some(Stalled { group, until, counted_as });
    }

    /// When the first source that is not ready will be.
    fn first_late_source(&mut self, task: &Task) -> Option<Count> {
        task.reads.iter().find_map(|read| {
            self.registers.producers(read, &mut self.producers);
            let arrival = |producer: &Producer| {
                let index = self.index(producer.instruction);
                let latency = self.tasks[index].writes[producer.write as usize].latency;
                (self.last_issue[index] + Count::from(latency)).saturating_add_signed(-read.advance)
            };
            self.producers.iter().map(arrival).max().filter(|&arrives| arrives > self.now)
        })
    }

    fn issue(&mut self, task: &Task, group: Option<GroupId>) {
        let (instruction, index) = (self.next, self.index(self.next));
        let flight = Flight { instruction, group, finishes: self.now + Count::from(task.latency) };
        self.next += 1;
        self.last_issue[index] = self.now;
        for write in 0..task.writes.len() as u32 {
            self.registers.write(task, Producer { instruction, write }, &mut self.record);
        }
        self.ports.take(&task.costs.demand, self.now, &mut self.taken);
        if let Some(group) = group {
            self.memory.issue(group, instruction, self.now, flight.finishes);
        }
        self.record.dispatch(instruction, task, task.uops, self.now);
        self.record.ready(instruction, self.now);
        self.record.issue(instruction, index, task, &self.taken, self.now);
        if task.uops > self.slots {
            self.carried = Some((flight, task.uops - self.slots));
        }
        self.slots = self.slots.saturating_sub(task.uops);
        if task.latency == 0 && self.carried.is_none() {
            self.retire(flight);
        } else {
            self.executing.push(flight);
            self.last_write = flight.finishes;
        }
    }

    fn retire(&mut self, flight: Flight) {
        let task = self.task(flight.instruction);
        self.leave_memory(flight);
        self.registers.retire(task);
        self.record.execute(flight.instruction, task, self.now);
        self.record.retire(flight.instruction, task, self.now);
    }

    fn leave_memory(&mut self, flight: Flight) {
        if let Some(group) = flight.group {
            self.memory.finish(group, flight.instruction);
            self.memory.retire(self.task(flight.instruction));
        }
    }
}

impl Describe for Core<'_> {
    type Totals = Record;

    fn totals(&self) -> Record {
        self.record.clone()
    }

    fn outline(&self, description: &mut Description) {
        description.number(self.lost);
        description.time(self.last_write);
        description.number(self.executing.len() as u64);
        description.number(self.carried.map_or(0, |(_, left)| left));
        description.number(self.stalled.is_some());
        if let Some(Stalled { until, counted_as, .. }) = self.stalled {
            description.time(until);
            description.number(counted_as.map_or(0, |stall| 1 + stall as u64));
        }
        self.ports.describe(description);
    }

    fn detail(&self, description: &mut Description) {
        for flight in &self.executing {
            description.instruction(flight.instruction);
            description.time(flight.finishes);
        }
        let groups = self.executing.iter().map(|flight| flight.group);
        for group in groups.chain(self.stalled.iter().map(|stalled| stalled.group)).flatten() {
            self.memory.describe_group(group, description);
        }
        self.memory.describe(description);
        let delay = self.tasks.iter().map(|task| task.costs.entry.forwarding_delay()).max().unwrap_or(0);
        for (task, &issued) in self.tasks.iter().zip(&self.last_issue) {
            for write in &task.writes {
                description.time(issued + Count::from(write.latency + delay));
            }
        }
        self.registers.describe(description, self.next - self.tasks.len() as Count);
    }
}
