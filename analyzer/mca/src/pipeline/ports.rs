//! Execution resources: which are free, and which unit of a group an instruction gets.

use super::Count;
use super::steady::Description;
use super::task::Task;
use crate::model::{Claim, Demand, Layout, Processor};

/// A unit that an instruction took.
#[derive(Clone, Copy)]
pub(super) struct Taken {
    /// The unit's place among all units, which is its column in reports.
    pub(super) column: usize,
    pub(super) cycles: u32,
}

/// Hands out the members of a set in turn, from the highest bit down.
#[derive(Clone, Copy)]
struct Rotation {
    all: u64,
    /// Those whose turn in this round is still to come.
    due: u64,
    /// Those that were used out of turn, and so sit out the next round.
    early: u64,
}

struct Port {
    /// Among a group's members, or among the units of any other resource.
    rotation: Rotation,
    free_units: u64,
    first_column: usize,
    /// The groups that hold it and that the block uses.
    groups: Vec<u8>,
}

struct Busy {
    until: Count,
    resource: u8,
    /// 0 for a locked group.
    unit: u64,
}

pub(super) struct Ports<'a> {
    layout: &'a Layout,
    ports: Vec<Port>,
    /// The bits of the resources that have a free unit.
    free: u64,
    /// The bits of the locked groups.
    locked: u64,
    busy: Vec<Busy>,
    deferred: Vec<Claim>,
}

fn highest(mask: u64) -> u64 {
    1 << mask.ilog2()
}

impl Rotation {
    fn choose(&mut self, free: u64) -> u64 {
        if free & self.due == 0 {
            self.start_round();
        }
        if free & self.due == 0 {
            self.due = self.all;
        }
        let chosen = highest(free & self.due);
        self.due &= chosen | (chosen - 1);
        chosen
    }

    fn note_use(&mut self, used: u64) {
        if used > self.due {
            self.early |= used;
            return;
        }
        self.due &= !used;
        if self.due == 0 {
            self.start_round();
        }
    }

    fn start_round(&mut self) {
        self.due = self.all ^ std::mem::take(&mut self.early);
    }
}

impl<'a> Ports<'a> {
    pub(super) fn new(Processor { machine, layout, .. }: &'a Processor, tasks: &[Task]) -> Self {
        let claimed =
            tasks.iter().flat_map(|task| &task.costs.demand.claims).fold(0, |all, claim| all | claim.bit);
        let (mut ports, mut columns, mut free) = (Vec::new(), 0, 0);
        for (index, resource) in machine.resources.iter().enumerate() {
            let is_group = !resource.members.is_empty();
            let all = if is_group { layout.units[index] } else { (1 << resource.units) - 1 };
            let holds_it = |&group: &u8| {
                let group = usize::from(group);
                group != index
                    && claimed & layout.bits[group] != 0
                    && layout.units[group] & layout.bits[index] != 0
            };
            let groups = (0..machine.resources.len() as u8).filter(holds_it).collect();
            ports.push(Port {
                rotation: Rotation { all, due: all, early: 0 },
                free_units: all,
                first_column: columns,
                groups,
            });
            if !is_group {
                columns += usize::from(resource.units);
                free |= layout.bits[index];
            }
        }
        Self { layout, ports, free, locked: 0, busy: Vec::new(), deferred: Vec::new() }
    }

    /// The columns of the resource with this bit. A group has none.
    pub(super) fn columns(&self, bit: u64) -> std::ops::Range<usize> {
        let resource = self.layout.resource_at(bit);
        let Port { first_column, rotation, .. } = self.ports[resource];
        let count = if self.layout.units[resource] == bit { rotation.all.count_ones() } else { 0 };
        first_column..first_column + count as usize
    }

    pub(super) fn start_cycle(&mut self, now: Count) {
        self.busy.retain(|&Busy { until, resource, unit }| {
            let resource = usize::from(resource);
            if until <= now && unit == 0 {
                self.locked &= !self.layout.bits[resource];
            } else if until <= now {
                self.ports[resource].free_units |= unit;
                self.free |= self.layout.bits[resource];
            }
            until > now
        });
    }

    /// The cycle in which each busy unit and each locked group comes free.
    pub(super) fn releases(&self) -> impl Iterator<Item = Count> {
        self.busy.iter().map(|busy| busy.until)
    }

    /// The bits of the resources that keep an instruction from issuing, or 0.
    #[inline]
    pub(super) fn obstacles(&self, demand: &Demand) -> u64 {
        let mut obstacles = 0;
        for claim in &demand.claims {
            let free = self.free & claim.units;
            let has_enough = if claim.needed == 1 { free != 0 } else { free.count_ones() >= claim.needed };
            if !has_enough || self.locked & claim.bit != 0 {
                obstacles |= claim.units;
            }
        }
        if obstacles == 0 {
            obstacles = demand.groups & self.locked;
        }
        // With nothing busy, waiting would never end.
        if obstacles == 0 && demand.has_overlap && !self.busy.is_empty() {
            self.overlap_obstacles(demand)
        } else {
            obstacles
        }
    }

    /// Whether each of several overlapping groups can have a unit, if each takes its highest.
    fn overlap_obstacles(&self, demand: &Demand) -> u64 {
        let (mut obstacles, mut exhausted, mut taken) = (0, 0, [0u8; 64]);
        for claim in demand.claims.iter().filter(|claim| !claim.locks_group) {
            let left = self.free & claim.units & !exhausted;
            if left == 0 {
                obstacles |= self.free & claim.units;
                continue;
            }
            let position = left.ilog2() as usize;
            taken[position] += 1;
            if u32::from(taken[position])
                == self.ports[self.layout.resource_at(highest(left))].free_units.count_ones()
            {
                exhausted |= highest(left);
            }
        }
        obstacles
    }

    pub(super) fn take(&mut self, demand: &Demand, now: Count, taken: &mut Vec<Taken>) {
        taken.clear();
        for claim in &demand.claims {
            if claim.locks_group {
                self.locked |= claim.bit;
                self.busy.push(Busy {
                    until: now + Count::from(claim.cycles),
                    resource: claim.resource,
                    unit: 0,
                });
            } else if demand.has_overlap && self.choices(claim) > 1 {
                self.deferred.push(*claim);
            } else {
                self.take_unit(claim, now, taken);
            }
        }
        // Among overlapping groups, the one with the least choice goes first, and then any with none left.
        while !self.deferred.is_empty() {
            let mut claims = std::mem::take(&mut self.deferred);
            claims.sort_unstable_by_key(|claim| (self.choices(claim), claim.bit));
            let mut is_first = true;
            claims.retain(|claim| {
                let goes = std::mem::take(&mut is_first) || self.choices(claim) == 1;
                if goes {
                    self.take_unit(claim, now, taken);
                }
                !goes
            });
            self.deferred = claims;
        }
    }

    fn choices(&self, claim: &Claim) -> u32 {
        (self.free & claim.units).count_ones()
    }

    fn take_unit(&mut self, claim: &Claim, now: Count, taken: &mut Vec<Taken>) {
        let free = self.free & claim.units;
        // An overlay can ask more of overlapping groups than they have.
        if free == 0 {
            return;
        }
        let bit = if claim.is_group() {
            self.ports[usize::from(claim.resource)].rotation.choose(free)
        } else {
            claim.bit
        };
        let resource = self.layout.resource_at(bit);
        let port = &mut self.ports[resource];
        let mut unit = 1;
        if port.rotation.all > 1 {
            unit = port.rotation.choose(port.free_units);
            port.rotation.note_use(unit);
        }
        port.free_units ^= unit;
        taken
            .push(Taken { column: port.first_column + unit.trailing_zeros() as usize, cycles: claim.cycles });
        self.busy.push(Busy { until: now + Count::from(claim.cycles), resource: resource as u8, unit });
        if port.free_units == 0 {
            self.free ^= bit;
            for at in 0..port.groups.len() {
                let group = self.ports[resource].groups[at];
                self.ports[usize::from(group)].rotation.note_use(bit);
            }
        }
    }

    pub(super) fn describe(&self, description: &mut Description) {
        for Port { rotation, .. } in &self.ports {
            description.number(rotation.due);
            description.number(rotation.early);
        }
        description.number(self.busy.len() as u64);
        for busy in &self.busy {
            description.time(busy.until);
            description.number(busy.unit << 8 | u64::from(busy.resource));
        }
    }
}
