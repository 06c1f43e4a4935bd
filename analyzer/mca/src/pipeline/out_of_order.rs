//! The out-of-order pipeline. [`Core::cycle`] has the order of its steps.

use backlit_tool::{Cancel, Error};

use super::blame::{Blame, Bottlenecks, Tally};
use super::memory::Memory;
use super::ports::{Ports, Taken};
use super::record::{Record, Stall};
use super::registers::{Producer, Registers};
use super::steady::{Describe, Description, Watcher};
use super::task::Task;
use super::window::Window;
use super::{Count, Options};
use crate::model::Processor;

struct Core<'a> {
    tasks: &'a [Task],
    options: Options,
    reorder_buffer: u32,
    retire_width: u32,
    now: Count,
    total: Count,
    /// The place in the block of the next instruction to be dispatched.
    next_index: usize,
    /// How many instructions have entered the micro-op queue.
    decoded: Count,
    queued_uops: u32,
    /// The micro-ops of the last instruction that did not fit in its cycle.
    carried_uops: u32,
    reorder_slots: u32,
    /// By resource: the free entries of its buffer.
    buffer_slots: Vec<u32>,
    /// Whether a queue was full when an instruction last asked for room.
    found_queue_full: bool,

    window: Window<'a>,
    /// Instructions that wait for one that has not issued.
    blocked: Vec<Count>,
    /// Those whose wait has a known end.
    pending: Vec<Count>,
    ready: Vec<Count>,
    /// Each with the cycle in which it finishes.
    executing: Vec<(Count, Count)>,

    ports: Ports<'a>,
    registers: Registers,
    memory: Memory,
    record: Record,
    blame: Option<Blame<'a>>,
    producers: Vec<Producer>,
    taken: Vec<Taken>,
    /// The places in `blocked` of those that an issue may have freed.
    unblocked: Vec<usize>,
}

pub(super) fn simulate(
    tasks: &[Task],
    processor: &Processor,
    options: Options,
    cancel: &Cancel,
) -> Result<(Record, Option<Bottlenecks>), Error> {
    let machine = &processor.machine;
    let (total, reorder_buffer) =
        (tasks.len() as Count * Count::from(options.iterations), machine.reorder_buffer.into());
    let mut core = Core {
        tasks,
        options,
        reorder_buffer,
        retire_width: machine.retire_width.into(),
        now: 0,
        total,
        next_index: 0,
        decoded: 0,
        queued_uops: 0,
        carried_uops: 0,
        reorder_slots: reorder_buffer,
        buffer_slots: machine.resources.iter().map(|resource| resource.buffer.unwrap_or(0).into()).collect(),
        found_queue_full: false,
        window: Window::new(tasks, reorder_buffer, total, options.finds_bottlenecks),
        blocked: Vec::new(),
        pending: Vec::new(),
        ready: Vec::new(),
        executing: Vec::new(),
        ports: Ports::new(processor, tasks),
        registers: Registers::new(machine, options.register_file_size),
        memory: Memory::new(options),
        record: Record::new(tasks, machine, options),
        blame: options.finds_bottlenecks.then(|| Blame::new(tasks.len(), processor, options)),
        producers: Vec::new(),
        taken: Vec::new(),
        unblocked: Vec::new(),
    };
    // The timeline needs every cycle that it covers.
    let past_timeline = core.record.timeline.len() as Count + Count::from(reorder_buffer);
    let mut watcher = Watcher::new(tasks.len(), past_timeline);
    while core.window.oldest < core.total {
        cancel.check()?;
        let (progress, stalls) = (core.progress(), core.record.stalls);
        core.cycle();
        let left = core.total - core.decoded.max(core.window.next);
        if let Some((skip, (record, tally))) = watcher.look(&core, core.now, core.window.next, left) {
            let skipped = skip.apply(&mut core.record, record);
            core.total -= skipped;
            if let Some((blame, tally)) = core.blame.as_mut().zip(tally) {
                blame.repeat_since(tally, skip.periods, skipped);
            }
        }
        core.now += 1;
        if core.progress() == progress && core.blame.is_none() {
            let idle = core.next_event() - core.now;
            core.record.repeat_idle_cycle(stalls, idle);
            core.now += idle;
        }
    }
    let has_stalled = core.record.stalls.iter().any(|&count| count > 0);
    Ok((core.record, core.blame.map(|blame| blame.conclude(has_stalled))))
}

impl<'a> Core<'a> {
    fn cycle(&mut self) {
        self.registers.start_cycle();
        self.retire();
        self.ports.start_cycle(self.now);
        if let Some(blame) = &mut self.blame {
            blame.start_cycle();
            self.memory.age_waits();
        }
        self.finish_executing();
        self.promote_pending();
        while let Some(instruction) = self.select() {
            self.issue(instruction);
        }
        self.decode();
        self.dispatch_all();
        if let Some(blame) = &mut self.blame
            && (self.found_queue_full || blame.has_backlog_grown())
        {
            blame.note_pressure(
                &self.ready,
                &self.pending,
                &self.window,
                &self.ports,
                &self.memory,
                self.now,
            );
        }
        self.record.end_cycle();
    }

    /// Instructions only move forward, so if a cycle leaves these numbers alone then none has moved.
    fn progress(&self) -> (Count, Count, Count, u32, [usize; 4]) {
        let lengths = [self.blocked.len(), self.pending.len(), self.ready.len(), self.executing.len()];
        (self.window.oldest, self.window.next, self.decoded, self.carried_uops, lengths)
    }

    /// After a cycle in which nothing moved, the first in which something can.
    fn next_event(&self) -> Count {
        let arrivals = self.pending.iter().map(|&instruction| self.window[instruction].inputs_ready);
        let ends = self.executing.iter().map(|&(_, finishes)| finishes).chain(self.ports.releases());
        arrivals.chain(ends).filter(|&cycle| cycle >= self.now).min().unwrap_or(self.now)
    }

    fn retire(&mut self) {
        let mut count = 0;
        while self.window.oldest < self.window.next && (self.retire_width == 0 || count < self.retire_width) {
            let flight = &self.window[self.window.oldest];
            if !flight.is_executed {
                break;
            }
            if !flight.is_removed {
                self.registers.retire(flight.task);
                self.memory.retire(flight.task);
            }
            self.reorder_slots += flight.task.uops.clamp(1, self.reorder_buffer);
            self.record.retire(self.window.oldest, flight.task, self.now);
            self.window.oldest += 1;
            count += 1;
        }
    }

    fn finish_executing(&mut self) {
        let mut at = 0;
        while let Some(&(instruction, finishes)) = self.executing.get(at) {
            if finishes > self.now {
                at += 1;
            } else {
                self.executing.swap_remove(at);
                self.finish(instruction);
            }
        }
    }

    fn finish(&mut self, instruction: Count) {
        let flight = &mut self.window[instruction];
        flight.is_executed = true;
        if let Some(group) = flight.group.take() {
            self.memory.finish(group, instruction);
        }
        self.record.execute(instruction, flight.task, self.now);
    }

    fn is_blocked(&self, instruction: Count) -> bool {
        let flight = &self.window[instruction];
        flight.unknown_inputs > 0 || flight.group.is_some_and(|group| self.memory.is_blocked(group))
    }

    fn has_inputs(&self, instruction: Count) -> bool {
        let flight = &self.window[instruction];
        flight.inputs_ready <= self.now && flight.group.is_none_or(|group| self.memory.is_ready(group))
    }

    // The lists lose members by `swap_remove`. The order that results decides which waiting instruction
    // the search for bottlenecks sees held up, and it is LLVM's.
    fn promote_blocked(&mut self) {
        self.unblocked.sort_unstable_by(|one, other| other.cmp(one));
        while let Some(at) = self.unblocked.pop() {
            while self.blocked.get(at).is_some_and(|&instruction| !self.is_blocked(instruction)) {
                self.pending.push(self.blocked.swap_remove(at));
                if let Some(&moved) = self.blocked.get(at) {
                    self.window[moved].blocked_at = at;
                }
            }
        }
    }

    fn promote_pending(&mut self) {
        let mut at = 0;
        while let Some(&instruction) = self.pending.get(at) {
            if self.has_inputs(instruction) {
                self.ready.push(self.pending.swap_remove(at));
                self.record.ready(instruction, self.now);
            } else {
                at += 1;
            }
        }
    }

    /// Takes the oldest ready instruction whose resources are free. Each consumer counts as one more of age.
    fn select(&mut self) -> Option<Count> {
        let mut best: Option<((i64, Count), usize)> = None;
        for (at, &instruction) in self.ready.iter().enumerate() {
            let flight = &self.window[instruction];
            let rank = (instruction as i64 - flight.consumers.len() as i64, instruction);
            if best.is_none_or(|(best_rank, _)| rank < best_rank) {
                match (self.ports.obstacles(&flight.task.costs.demand), &mut self.blame) {
                    (0, _) => best = Some((rank, at)),
                    (obstacles, Some(blame)) => blame.note_obstacles(instruction, obstacles),
                    (_, None) => {}
                }
            }
        }
        best.map(|(_, at)| self.ready.swap_remove(at))
    }

    fn issue(&mut self, instruction: Count) {
        let flight = &self.window[instruction];
        let (task, index, group) = (flight.task, flight.index, flight.group);
        let finishes = self.now + Count::from(task.latency);
        for &buffer in &task.costs.demand.buffers {
            self.buffer_slots[usize::from(buffer)] += 1;
        }
        self.ports.take(&task.costs.demand, self.now, &mut self.taken);
        self.record.change_buffers(task, -1);
        self.record.issue(instruction, index, task, &self.taken, self.now);
        if let Some(blame) = &mut self.blame {
            blame.note_issue(
                instruction,
                &self.window[instruction],
                &self.taken,
                &self.ports,
                &self.memory,
                self.now,
            );
        }
        self.window.issue(instruction, self.now, &mut self.unblocked);
        if group.is_some_and(|group| self.memory.issue(group, instruction, self.now, finishes)) {
            self.unblocked.clear();
            self.unblocked.extend((0..self.blocked.len()).rev());
        }
        if task.latency == 0 {
            self.finish(instruction);
        } else {
            self.executing.push((instruction, finishes));
        }
        // With a read advance, a consumer can issue in this very cycle.
        if !self.unblocked.is_empty() {
            self.promote_blocked();
            self.promote_pending();
        }
    }

    /// Fills the micro-op queue, if there is one.
    fn decode(&mut self) {
        let Options { micro_op_queue: size, decoder_throughput, .. } = self.options;
        let mut count = 0;
        while size > 0 && self.decoded < self.total && (decoder_throughput == 0 || count < decoder_throughput)
        {
            let uops = self.tasks[(self.decoded % self.tasks.len() as Count) as usize].uops.clamp(1, size);
            if uops > size - self.queued_uops {
                break;
            }
            self.queued_uops += uops;
            self.decoded += 1;
            count += 1;
        }
    }

    fn dispatch_all(&mut self) {
        let Options { dispatch_width: width, micro_op_queue: queue, .. } = self.options;
        let carried = self.carried_uops.min(width);
        if carried > 0 {
            self.carried_uops -= carried;
            self.record.dispatch_more(self.window.next - 1, carried, self.now);
            if let Some(blame) = &mut self.blame {
                blame.note_late_dispatch(self.window.next - 1, self.now);
            }
        }
        let mut slots = width - carried;
        while slots > 0 && self.window.next < if queue > 0 { self.decoded } else { self.total } {
            let task = &self.tasks[self.next_index];
            let uops = task.uops.min(width);
            if uops > slots || !self.has_room(task) {
                break;
            }
            slots -= uops;
            self.carried_uops = task.uops - uops;
            self.queued_uops -= task.uops.max(1).min(queue);
            self.dispatch(task, uops);
            self.next_index = if self.next_index + 1 == self.tasks.len() { 0 } else { self.next_index + 1 };
        }
    }

    /// Each reason for a stall is counted, except that a full buffer hides a full load or store queue.
    fn has_room(&mut self, task: &Task) -> bool {
        let is_buffer_full =
            task.costs.demand.buffers.iter().any(|&buffer| self.buffer_slots[usize::from(buffer)] == 0);
        let stalls = [
            (task.uops.clamp(1, self.reorder_buffer) > self.reorder_slots).then_some(Stall::ReorderBuffer),
            (!self.registers.have_room(task)).then_some(Stall::Registers),
            if is_buffer_full { Some(Stall::Scheduler) } else { self.memory.full_queue(task) },
        ];
        self.found_queue_full = stalls[2].is_some();
        stalls.into_iter().flatten().for_each(|stall| self.record.stall(stall));
        stalls.iter().all(Option::is_none)
    }

    fn dispatch(&mut self, task: &'a Task, uops: u32) {
        let instruction = self.window.admit(task, self.next_index);
        self.reorder_slots -= task.uops.clamp(1, self.reorder_buffer);
        self.record.dispatch(instruction, task, uops, self.now);
        if task.is_removable && self.registers.remove_move(task, &mut self.record) {
            self.window[instruction].is_removed = true;
            self.record.ready(instruction, self.now);
            self.record.issue(instruction, self.next_index, task, &[], self.now);
            if let Some(blame) = &mut self.blame {
                blame.note_removal(instruction);
            }
            return self.finish(instruction);
        }
        self.rename(instruction, task);
        for &buffer in &task.costs.demand.buffers {
            self.buffer_slots[usize::from(buffer)] -= 1;
        }
        self.record.change_buffers(task, 1);
        if task.uses_memory() {
            self.window[instruction].group = Some(self.memory.dispatch(task, instruction, self.now));
        }
        let is_blocked = self.is_blocked(instruction);
        let is_pending = !is_blocked && !self.has_inputs(instruction);
        if let Some(blame) = &mut self.blame {
            blame.note_dispatch(instruction, task, is_pending);
        }
        if is_blocked {
            self.window[instruction].blocked_at = self.blocked.len();
            return self.blocked.push(instruction);
        } else if is_pending {
            return self.pending.push(instruction);
        }
        self.record.ready(instruction, self.now);
        if task.latency == 0 && task.costs.demand.claims.is_empty() {
            self.issue(instruction);
        } else {
            self.ready.push(instruction);
        }
    }

    fn rename(&mut self, instruction: Count, task: &Task) {
        for (at, read) in task.reads.iter().enumerate() {
            self.registers.producers(read, &mut self.producers);
            for &producer in &self.producers {
                self.window.depend(instruction, task.writes.len() + at, read.advance, producer, self.now);
            }
        }
        for (at, write) in task.writes.iter().enumerate() {
            if let Some(old) = self.registers.merged_into(write).filter(|old| old.instruction != instruction)
            {
                self.window.depend(instruction, at, 0, old, self.now);
            }
            self.registers.write(task, Producer { instruction, write: at as u32 }, &mut self.record);
        }
    }
}

impl Describe for Core<'_> {
    type Totals = (Record, Option<Tally>);

    fn totals(&self) -> Self::Totals {
        (self.record.clone(), self.blame.as_ref().map(Blame::tally))
    }

    fn outline(&self, description: &mut Description) {
        description.instruction(self.window.oldest);
        for list in [&self.blocked, &self.pending, &self.ready] {
            description.number(list.len() as u64);
        }
        description.number(self.carried_uops);
        description.number(self.decoded.saturating_sub(self.window.next));
        self.ports.describe(description);
    }

    /// The lists and the free slots follow from the instructions, and the order of the lists changes no choice.
    fn detail(&self, description: &mut Description) {
        let oldest = self.window.oldest_of_interest(self.now);
        description.instruction(oldest);
        for instruction in oldest..self.window.next {
            self.window.describe(instruction, description);
            if let Some(group) = self.window[instruction].group {
                self.memory.describe_group(group, description);
            }
        }
        self.memory.describe(description);
        self.registers.describe(description, oldest);

        // The search for bottlenecks sees more: the order of the lists, and what each has waited for.
        let Some(blame) = &self.blame else { return };
        description.number(self.found_queue_full);
        blame.describe_users(self.window.next - 1, self.now, description);
        for &instruction in self.blocked.iter().chain(&self.pending).chain(&self.ready) {
            description.instruction(instruction);
            blame.describe_delays(instruction, description);
            self.window.describe_waits(instruction, description);
        }
        for group in
            (self.window.oldest..self.window.next).filter_map(|instruction| self.window[instruction].group)
        {
            self.memory.describe_waits(group, description);
        }
    }
}
