//! The search for bottlenecks: what holds instructions up in the cycles when the backlog grows.

use super::critical_path::{Cause, Edge, Graph};
use super::memory::Memory;
use super::ports::{Ports, Taken};
use super::record::{Record, Stall};
use super::steady::Description;
use super::task::Task;
use super::window::{Flight, Window};
use super::{Count, Options};
use crate::model::{Layout, Processor};

/// Each figure is a number of cycles in which the backlog grew.
#[derive(Clone, Default)]
pub(crate) struct Bottlenecks {
    pub(crate) any: u64,
    pub(crate) resources: u64,
    pub(crate) data: u64,
    pub(crate) registers: u64,
    pub(crate) memory: u64,
    pub(crate) by_resource: Vec<u64>,
    /// Whether dispatch ever stalled. If not, the backlog did no harm.
    pub(crate) has_stalled: bool,
    pub(crate) critical_path: Vec<Edge>,
}

impl Bottlenecks {
    fn counts(&mut self) -> impl Iterator<Item = &mut u64> {
        let causes =
            [&mut self.any, &mut self.resources, &mut self.data, &mut self.registers, &mut self.memory];
        causes.into_iter().chain(&mut self.by_resource)
    }

    /// An in-order pipeline has no backlog, so its stalls are all there is to tell.
    pub(super) fn of_stalls(record: &Record) -> Self {
        let [registers, resources] =
            [Stall::Registers, Stall::Group].map(|stall| record.stalls[stall as usize]);
        Self {
            any: registers + resources,
            resources,
            data: registers,
            registers,
            has_stalled: true,
            ..Self::default()
        }
    }
}

/// What one instruction has waited for.
#[derive(Clone, Copy, Default)]
struct Delays {
    /// The resources that were busy when it last tried to issue.
    obstacles: u64,
    resources: u64,
    registers: u64,
    memory: u64,
}

/// The last instruction to take a unit.
#[derive(Clone, Copy)]
struct User {
    instruction: Count,
    index: usize,
    cycles: u32,
    finishes: Count,
}

/// What the search had added up at some point.
pub(super) struct Tally(Bottlenecks, Option<Graph>);

pub(super) struct Blame<'a> {
    layout: &'a Layout,
    found: Bottlenecks,
    /// A ring over the instructions in flight.
    delays: Vec<Delays>,
    /// By column.
    users: Vec<Option<User>>,
    /// As in LLVM, it is closed when the last instruction issues, though older ones may yet wait.
    graph: Option<Graph>,
    last_instruction: Count,
    block_length: Count,
    iterations: u32,
    // The rest is of this cycle.
    obstacles: u64,
    backlog_growth: i64,
    newly_pending: usize,
}

impl<'a> Blame<'a> {
    pub(super) fn new(
        block_length: usize,
        Processor { machine, layout, .. }: &'a Processor,
        options: Options,
    ) -> Self {
        Self {
            layout,
            found: Bottlenecks { by_resource: vec![0; machine.resources.len()], ..Bottlenecks::default() },
            delays: vec![Delays::default(); usize::from(machine.reorder_buffer).next_power_of_two()],
            users: vec![None; machine.resources.iter().map(|resource| usize::from(resource.units)).sum()],
            graph: Some(Graph::new(block_length)),
            last_instruction: block_length as Count * Count::from(options.iterations) - 1,
            block_length: block_length as Count,
            iterations: options.iterations,
            obstacles: 0,
            backlog_growth: 0,
            newly_pending: 0,
        }
    }

    pub(super) fn conclude(self, has_stalled: bool) -> Bottlenecks {
        Bottlenecks { has_stalled, ..self.found }
    }

    pub(super) fn tally(&self) -> Tally {
        Tally(self.found.clone(), self.graph.clone())
    }

    /// Adds what happened since a tally another `times` times, which shortens the run by `skipped` instructions.
    pub(super) fn repeat_since(&mut self, Tally(mut found, graph): Tally, times: u64, skipped: Count) {
        for (now, then) in self.found.counts().zip(found.counts()) {
            *now += (*now - *then) * times;
        }
        if let Some((now, then)) = self.graph.as_mut().zip(graph) {
            now.repeat_since(&then, times);
        }
        self.last_instruction -= skipped;
    }

    /// Describes the users that can still be blamed. `newest` is the last instruction that was dispatched.
    pub(super) fn describe_users(&self, newest: Count, now: Count, description: &mut Description) {
        for user in &self.users {
            let user = user.filter(|user| user.finishes > now || user.instruction == newest);
            description.number(user.map_or(0, |user| 1 + u64::from(user.instruction == newest)));
            if let Some(User { index, cycles, finishes, .. }) = user {
                description.number(index as u64);
                description.number(cycles);
                description.number(if finishes == Count::MAX {
                    finishes
                } else {
                    finishes.saturating_sub(now)
                });
            }
        }
    }

    pub(super) fn describe_delays(&self, instruction: Count, description: &mut Description) {
        let Delays { obstacles, resources, registers, memory } = self.delays[self.slot(instruction)];
        [obstacles, resources, registers, memory].into_iter().for_each(|number| description.number(number));
    }

    pub(super) fn start_cycle(&mut self) {
        (self.obstacles, self.backlog_growth, self.newly_pending) = (0, 0, 0);
    }

    pub(super) fn has_backlog_grown(&self) -> bool {
        self.backlog_growth > 0
    }

    fn slot(&self, instruction: Count) -> usize {
        instruction as usize & (self.delays.len() - 1)
    }

    fn delays(&mut self, instruction: Count) -> &mut Delays {
        let slot = self.slot(instruction);
        &mut self.delays[slot]
    }

    pub(super) fn note_dispatch(&mut self, instruction: Count, task: &Task, is_pending: bool) {
        *self.delays(instruction) = Delays::default();
        self.backlog_growth += i64::from(task.uops);
        self.newly_pending += usize::from(is_pending);
    }

    /// In LLVM, an instruction whose last micro-ops are dispatched after it has finished runs for ever.
    pub(super) fn note_late_dispatch(&mut self, instruction: Count, now: Count) {
        for user in self
            .users
            .iter_mut()
            .flatten()
            .filter(|user| user.instruction == instruction && user.finishes <= now)
        {
            user.finishes = Count::MAX;
        }
    }

    pub(super) fn note_obstacles(&mut self, instruction: Count, obstacles: u64) {
        self.delays(instruction).obstacles = obstacles;
        self.obstacles |= obstacles;
    }

    pub(super) fn note_removal(&mut self, instruction: Count) {
        self.close_graph_at(instruction);
    }

    pub(super) fn note_issue(
        &mut self,
        instruction: Count,
        flight: &Flight<'_>,
        taken: &[Taken],
        ports: &Ports<'_>,
        memory: &Memory,
        now: Count,
    ) {
        self.backlog_growth -= i64::from(flight.task.uops);
        let delays = *self.delays(instruction);
        let index_of = |instruction: Count| (instruction % self.block_length) as usize;
        if let Some(graph) = &mut self.graph {
            for bit in bits(delays.obstacles) {
                for user in self.users[ports.columns(bit)].iter().flatten().filter(|user| user.finishes > now)
                {
                    graph.add(
                        user.index,
                        flight.index,
                        Cause::Resource(bit),
                        u64::from(user.cycles) + 2 * delays.resources,
                    );
                }
            }
            // LLVM blames the last input that had to wait, not the one that waited longest.
            if let Some(input) = flight.waits.iter().flatten().next_back() {
                let cost = input.wait.cycles + 2 * delays.registers;
                graph.add(
                    index_of(input.wait.instruction),
                    flight.index,
                    Cause::Register(input.register),
                    cost,
                );
            }
            if let Some(wait) =
                flight.group.map(|group| memory.longest_wait(group)).filter(|wait| wait.cycles > 0)
            {
                graph.add(
                    index_of(wait.instruction),
                    flight.index,
                    Cause::Memory,
                    wait.cycles + 2 * delays.memory,
                );
            }
        }
        let finishes = now + Count::from(flight.task.latency);
        for &Taken { column, cycles } in taken {
            self.users[column] = Some(User { instruction, index: flight.index, cycles, finishes });
        }
        self.close_graph_at(instruction);
    }

    fn close_graph_at(&mut self, instruction: Count) {
        if let Some(graph) = self.graph.take_if(|_| instruction == self.last_instruction) {
            self.found.critical_path = graph.critical_path(self.iterations);
        }
    }

    /// Called at the end of a cycle in which the backlog grew or a queue was full.
    pub(super) fn note_pressure(
        &mut self,
        ready: &[Count],
        pending: &[Count],
        window: &Window<'_>,
        ports: &Ports<'_>,
        memory: &Memory,
        now: Count,
    ) {
        let obstacles = self.obstacles;
        for unit in bits(obstacles).flat_map(|bit| bits(self.layout.units[self.layout.resource_at(bit)])) {
            self.found.by_resource[self.layout.resource_at(unit)] += 1;
        }
        for &instruction in ready {
            let delays = self.delays(instruction);
            // LLVM looks at the low 32 resources only.
            delays.resources += u64::from((delays.obstacles & obstacles) as u32 != 0);
        }
        let (mut on_registers, mut on_memory) = (false, false);
        for &instruction in &pending[..pending.len().saturating_sub(self.newly_pending)] {
            let flight = &window[instruction];
            if ports.obstacles(&flight.task.costs.demand) == 0 {
                let waits =
                    (flight.inputs_ready > now, flight.group.is_some_and(|group| !memory.is_ready(group)));
                let delays = self.delays(instruction);
                delays.registers += u64::from(waits.0);
                delays.memory += u64::from(waits.1);
                on_registers |= waits.0;
                on_memory |= waits.1;
            }
        }
        self.found.any += u64::from(obstacles != 0 || on_registers || on_memory);
        self.found.resources += u64::from(obstacles != 0);
        self.found.data += u64::from(on_registers || on_memory);
        self.found.registers += u64::from(on_registers);
        self.found.memory += u64::from(on_memory);
    }
}

/// The set bits of a mask, the lowest first.
fn bits(mask: u64) -> impl Iterator<Item = u64> {
    let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest & rest.wrapping_neg())
}
