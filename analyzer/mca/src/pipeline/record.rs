//! What a run leaves for the views. Only the timeline grows with the number of iterations.

use backlit_mca_format::Machine;

use super::ports::Taken;
use super::task::Task;
use super::{Count, Options};

/// Why an instruction could not be dispatched.
#[derive(Clone, Copy)]
pub(crate) enum Stall {
    Registers,
    ReorderBuffer,
    Scheduler,
    LoadQueue,
    StoreQueue,
    Group,
}

/// In how many cycles each number was seen.
#[derive(Clone, Default)]
pub(crate) struct Histogram {
    pub(crate) cycles: Vec<u64>,
    this_cycle: usize,
}

/// How full something was at the ends of cycles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occupancy {
    now: u32,
    pub(crate) most: u32,
    pub(crate) sum: u64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RegisterFileUsage {
    pub(crate) mappings: u64,
    pub(crate) most_in_use: u32,
    pub(crate) removable_moves: u64,
    pub(crate) removed_moves: u64,
    pub(crate) zero_moves: u64,
    pub(crate) most_moves_in_cycle: u32,
}

/// The cycles in which one instruction of the run reached each stage.
#[derive(Clone, Copy, Default)]
pub(crate) struct Times {
    pub(crate) dispatched: Count,
    /// Later than `dispatched` if its micro-ops did not fit in one cycle.
    pub(crate) wholly_dispatched: Count,
    pub(crate) ready: Count,
    pub(crate) issued: Count,
    pub(crate) executed: Count,
    pub(crate) retired: Option<Count>,
}

/// A stretch of the run after which the pipeline is as it was before.
#[derive(Clone, Copy)]
pub(super) struct Period {
    pub(super) cycles: Count,
    pub(super) instructions: Count,
}

#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) cycles: u64,
    /// Nothing, unless the run was seen to repeat itself.
    pub(super) period: Option<Period>,
    /// By [`Stall`].
    pub(crate) stalls: [u64; 6],
    pub(crate) dispatched: Histogram,
    pub(crate) issued: Histogram,
    pub(crate) retired: Histogram,
    pub(crate) reorder_buffer: Occupancy,
    /// By resource.
    pub(crate) buffers: Vec<Occupancy>,
    pub(crate) register_files: Vec<RegisterFileUsage>,
    /// The busy cycles of each unit, in a row for each instruction of the block.
    pub(crate) pressure: Vec<u64>,
    /// At least the first iteration is always here.
    pub(crate) timeline: Vec<Times>,
    columns: usize,
    /// The resources that have buffers.
    buffered: Vec<usize>,
    load_queue: Option<u8>,
    store_queue: Option<u8>,
}

impl Histogram {
    pub(super) fn add(&mut self, count: u32) {
        self.this_cycle += count as usize;
    }

    fn end_cycle(&mut self) {
        let count = std::mem::take(&mut self.this_cycle);
        if count >= self.cycles.len() {
            self.cycles.resize(count + 1, 0);
        }
        self.cycles[count] += 1;
    }
}

impl Occupancy {
    fn end_cycles(&mut self, count: u64) {
        self.most = self.most.max(self.now);
        self.sum = self.sum.wrapping_add(u64::from(self.now) * count);
    }
}

impl Record {
    pub(super) fn new(tasks: &[Task], machine: &Machine, options: Options) -> Self {
        let units = machine.resources.iter().filter(|resource| resource.members.is_empty());
        let columns = units.map(|resource| usize::from(resource.units)).sum();
        Self {
            cycles: 0,
            period: None,
            stalls: [0; 6],
            dispatched: Histogram::default(),
            issued: Histogram::default(),
            retired: Histogram::default(),
            reorder_buffer: Occupancy::default(),
            buffers: vec![Occupancy::default(); machine.resources.len()],
            register_files: vec![RegisterFileUsage::default(); machine.register_files.len() + 1],
            pressure: vec![0; columns * tasks.len()],
            timeline: vec![Times::default(); tasks.len() * options.timeline_iterations.max(1) as usize],
            columns,
            buffered: (0..machine.resources.len())
                .filter(|&index| machine.resources[index].buffer.is_some())
                .collect(),
            load_queue: machine.load_queue,
            store_queue: machine.store_queue,
        }
    }

    pub(super) fn stall(&mut self, stall: Stall) {
        self.stalls[stall as usize] += 1;
    }

    /// `uops` are those of this cycle. [`Self::dispatch_more`] takes the rest.
    pub(super) fn dispatch(&mut self, instruction: Count, task: &Task, uops: u32, now: Count) {
        self.dispatch_more(instruction, uops, now);
        self.change_memory_queues(task, 1);
        self.stamp(instruction, |times| times.dispatched = now);
    }

    pub(super) fn dispatch_more(&mut self, instruction: Count, uops: u32, now: Count) {
        self.stamp(instruction, |times| times.wholly_dispatched = now);
        self.dispatched.add(uops);
        self.reorder_buffer.now = self.reorder_buffer.now.wrapping_add(uops);
    }

    /// An instruction entered (1) or left (-1) its scheduler queues.
    pub(super) fn change_buffers(&mut self, task: &Task, change: i32) {
        for &buffer in &task.costs.demand.buffers {
            if Some(buffer) != self.load_queue && Some(buffer) != self.store_queue {
                let occupancy = &mut self.buffers[usize::from(buffer)];
                occupancy.now = occupancy.now.wrapping_add_signed(change);
            }
        }
    }

    pub(super) fn ready(&mut self, instruction: Count, now: Count) {
        self.stamp(instruction, |times| times.ready = now);
    }

    /// `index` is the instruction's place in the block.
    pub(super) fn issue(
        &mut self,
        instruction: Count,
        index: usize,
        task: &Task,
        taken: &[Taken],
        now: Count,
    ) {
        self.issued.add(task.uops);
        for unit in taken {
            self.pressure[index * self.columns + unit.column] += u64::from(unit.cycles);
        }
        self.stamp(instruction, |times| times.issued = now);
    }

    pub(super) fn execute(&mut self, instruction: Count, task: &Task, now: Count) {
        self.change_memory_queues(task, -1);
        self.stamp(instruction, |times| times.executed = now);
    }

    pub(super) fn retire(&mut self, instruction: Count, task: &Task, now: Count) {
        self.retired.add(1);
        // As in LLVM, this wraps when an instruction retires before all its micro-ops are dispatched.
        self.reorder_buffer.now = self.reorder_buffer.now.wrapping_sub(task.uops);
        self.stamp(instruction, |times| times.retired = Some(now));
    }

    pub(super) fn end_cycle(&mut self) {
        self.histograms().into_iter().for_each(Histogram::end_cycle);
        self.pass(1);
    }

    /// Adds `count` cycles like the last, in which nothing moved. `stalls` are those from before it.
    pub(super) fn repeat_idle_cycle(&mut self, stalls: [u64; 6], count: u64) {
        for (now, then) in self.stalls.iter_mut().zip(stalls) {
            *now += (*now - then) * count;
        }
        self.histograms().into_iter().for_each(|histogram| histogram.cycles[0] += count);
        self.pass(count);
    }

    fn pass(&mut self, cycles: u64) {
        self.cycles += cycles;
        self.reorder_buffer.end_cycles(cycles);
        self.buffered.iter().for_each(|&resource| self.buffers[resource].end_cycles(cycles));
    }

    /// Adds what happened since `earlier` another `times` times.
    pub(super) fn repeat_since(&mut self, mut earlier: Self, times: u64) {
        for (now, then) in self.histograms().into_iter().zip(earlier.histograms()) {
            then.cycles.resize(now.cycles.len(), 0);
        }
        for (now, then) in self.totals().into_iter().zip(earlier.totals()) {
            *now = now.wrapping_add(now.wrapping_sub(*then).wrapping_mul(times));
        }
    }

    fn histograms(&mut self) -> [&mut Histogram; 3] {
        [&mut self.dispatched, &mut self.issued, &mut self.retired]
    }

    /// Every number that adds up over the run.
    fn totals(&mut self) -> Vec<&mut u64> {
        let mut totals = vec![&mut self.cycles, &mut self.reorder_buffer.sum];
        totals.extend(self.stalls.iter_mut().chain(&mut self.pressure));
        totals.extend(
            [&mut self.dispatched, &mut self.issued, &mut self.retired]
                .into_iter()
                .flat_map(|counts| &mut counts.cycles),
        );
        totals.extend(self.buffers.iter_mut().map(|buffer| &mut buffer.sum));
        for file in &mut self.register_files {
            totals.extend([
                &mut file.mappings,
                &mut file.removable_moves,
                &mut file.removed_moves,
                &mut file.zero_moves,
            ]);
        }
        totals
    }

    fn change_memory_queues(&mut self, task: &Task, change: i32) {
        for queue in [self.load_queue.filter(|_| task.loads), self.store_queue.filter(|_| task.stores)]
            .into_iter()
            .flatten()
        {
            let occupancy = &mut self.buffers[usize::from(queue)];
            occupancy.now = occupancy.now.wrapping_add_signed(change);
        }
    }

    fn stamp(&mut self, instruction: Count, set: impl FnOnce(&mut Times)) {
        if let Some(times) = self.timeline.get_mut(instruction as usize) {
            set(times);
        }
    }
}
