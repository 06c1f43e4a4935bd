//! The load/store unit: its queues, and the order that memory operations keep.
//!
//! Operations form groups. A store or a barrier is a group alone, and a run of loads is one. A group waits
//! for an earlier one either to issue (their order matters) or to finish (data may flow).

use super::steady::Description;
use super::task::Task;
use super::{Count, Options, Stall};

pub(super) type GroupId = usize;

/// A wait for an instruction, as long as it was when it became known.
#[derive(Clone, Copy, Default)]
pub(super) struct Wait {
    pub(super) instruction: Count,
    pub(super) cycles: u64,
}

impl Wait {
    pub(super) fn describe(self, description: &mut Description) {
        description.number(self.cycles);
        if self.cycles > 0 {
            description.instruction(self.instruction);
        }
    }
}

#[derive(Default)]
struct Group {
    /// Its last instruction so far. In a loop without stores one group stays open for ever, so a state that
    /// held its first would never repeat.
    newest: Count,
    unissued: u32,
    unfinished: u32,
    /// How many earlier groups it waits for that have not wholly issued.
    unissued_before: u32,
    /// How many it waits for in all.
    unfinished_before: u32,
    /// The groups that wait for it, and whether for data.
    later: Vec<(GroupId, bool)>,
    /// Its running instruction that finishes last, and when.
    slowest: Option<(Count, Count)>,
    longest_wait: Wait,
}

#[derive(Default)]
pub(super) struct Memory {
    groups: Vec<Group>,
    unused: Vec<GroupId>,
    last_load: Option<GroupId>,
    last_store: Option<GroupId>,
    last_load_barrier: Option<GroupId>,
    last_store_barrier: Option<GroupId>,
    loads: u32,
    stores: u32,
    load_queue: u32,
    store_queue: u32,
    may_alias: bool,
}

impl Memory {
    pub(super) fn new(Options { load_queue, store_queue, may_alias, .. }: Options) -> Self {
        Self { load_queue, store_queue, may_alias, ..Self::default() }
    }

    pub(super) fn full_queue(&self, task: &Task) -> Option<Stall> {
        let is_full = |used, size| size > 0 && used == size;
        if task.loads && is_full(self.loads, self.load_queue) {
            return Some(Stall::LoadQueue);
        }
        (task.stores && is_full(self.stores, self.store_queue)).then_some(Stall::StoreQueue)
    }

    /// Whether some group that this one waits for has not issued, so the wait has no known end.
    pub(super) fn is_blocked(&self, group: GroupId) -> bool {
        self.groups[group].unissued_before > 0
    }

    pub(super) fn is_ready(&self, group: GroupId) -> bool {
        self.groups[group].unfinished_before == 0
    }

    pub(super) fn longest_wait(&self, group: GroupId) -> Wait {
        self.groups[group].longest_wait
    }

    /// Only the search for bottlenecks needs this, once a cycle.
    pub(super) fn age_waits(&mut self) {
        for group in self.groups.iter_mut().filter(|group| group.unissued_before > 0) {
            group.longest_wait.cycles = group.longest_wait.cycles.saturating_sub(1);
        }
    }

    pub(super) fn dispatch(&mut self, task: &Task, instruction: Count, now: Count) -> GroupId {
        self.loads += u32::from(task.loads);
        self.stores += u32::from(task.stores);
        let age = |group: Option<GroupId>| group.map(|group| self.groups[group].newest);
        let newest_load = std::cmp::max_by_key(self.last_load, self.last_load_barrier, |&group| age(group));
        if let Some(open) = newest_load.filter(|_| !task.stores && !task.is_load_barrier)
            && newest_load != self.last_load_barrier
            && age(newest_load) > age(self.last_store)
            && self.groups[open].unissued > 0
        {
            self.groups[open].newest = instruction;
            self.groups[open].unissued += 1;
            self.groups[open].unfinished += 1;
            return open;
        }

        let new = self.open_group(instruction);
        if task.stores {
            self.link(newest_load, new, self.may_alias, now);
            self.link(self.last_store_barrier, new, true, now);
            self.link(
                self.last_store.filter(|_| self.last_store != self.last_store_barrier),
                new,
                self.may_alias,
                now,
            );
        } else {
            self.link(self.last_store.filter(|_| self.may_alias), new, true, now);
            self.link(
                if task.is_load_barrier { newest_load } else { self.last_load_barrier },
                new,
                true,
                now,
            );
        }
        let roles = [
            task.loads,
            task.stores,
            task.loads && task.is_load_barrier,
            task.stores && task.is_store_barrier,
        ];
        for (last, _) in self.lasts().into_iter().zip(roles).filter(|(_, has_role)| *has_role) {
            *last = Some(new);
        }
        new
    }

    /// Returns whether that unblocked a later group.
    pub(super) fn issue(&mut self, id: GroupId, instruction: Count, now: Count, finishes: Count) -> bool {
        let group = &mut self.groups[id];
        group.unissued -= 1;
        if group.slowest.is_none_or(|(_, end)| end < finishes) {
            group.slowest = Some((instruction, finishes));
        }
        if group.unissued > 0 {
            return false;
        }
        let mut has_unblocked = false;
        for at in 0..group.later.len() {
            let (later, is_for_data) = self.groups[id].later[at];
            if is_for_data {
                self.note_wait(id, later, now);
            }
            let later = &mut self.groups[later];
            later.unissued_before -= 1;
            later.unfinished_before -= u32::from(!is_for_data);
            has_unblocked |= later.unissued_before == 0;
        }
        self.groups[id].later.retain(|&(_, is_for_data)| is_for_data);
        has_unblocked
    }

    pub(super) fn finish(&mut self, id: GroupId, instruction: Count) {
        let group = &mut self.groups[id];
        group.unfinished -= 1;
        group.slowest.take_if(|(slowest, _)| *slowest == instruction);
        if group.unfinished > 0 {
            return;
        }
        while let Some((later, _)) = self.groups[id].later.pop() {
            self.groups[later].unfinished_before -= 1;
        }
        for last in self.lasts() {
            last.take_if(|last| *last == id);
        }
        self.unused.push(id);
    }

    pub(super) fn retire(&mut self, task: &Task) {
        self.loads -= u32::from(task.loads);
        self.stores -= u32::from(task.stores);
    }

    fn lasts(&mut self) -> [&mut Option<GroupId>; 4] {
        [&mut self.last_load, &mut self.last_store, &mut self.last_load_barrier, &mut self.last_store_barrier]
    }

    fn open_group(&mut self, newest: Count) -> GroupId {
        let id = self.unused.pop().unwrap_or_else(|| {
            self.groups.push(Group::default());
            self.groups.len() - 1
        });
        let later = std::mem::take(&mut self.groups[id].later);
        self.groups[id] = Group { newest, unissued: 1, unfinished: 1, later, ..Group::default() };
        id
    }

    fn link(&mut self, earlier: Option<GroupId>, later: GroupId, is_for_data: bool, now: Count) {
        let Some(earlier) = earlier else { return };
        let has_issued = self.groups[earlier].unissued == 0;
        if has_issued && !is_for_data {
            return;
        }
        self.groups[earlier].later.push((later, is_for_data));
        self.groups[later].unfinished_before += 1;
        if has_issued {
            self.note_wait(earlier, later, now);
        } else {
            self.groups[later].unissued_before += 1;
        }
    }

    fn note_wait(&mut self, earlier: GroupId, later: GroupId, now: Count) {
        if let Some((instruction, finishes)) = self.groups[earlier].slowest
            && finishes > now + self.groups[later].longest_wait.cycles
        {
            self.groups[later].longest_wait = Wait { instruction, cycles: finishes - now };
        }
    }

    /// Describes an unfinished group. Those that it links to are unfinished too.
    pub(super) fn describe_group(&self, id: GroupId, description: &mut Description) {
        let group = &self.groups[id];
        description.instruction(group.newest);
        for count in [
            group.unissued,
            group.unfinished,
            group.unissued_before,
            group.unfinished_before,
            group.later.len() as u32,
        ] {
            description.number(count);
        }
        for &(later, is_for_data) in &group.later {
            description.instruction(self.groups[later].newest);
            description.number(is_for_data);
        }
    }

    /// What only the search for bottlenecks reads of a group.
    pub(super) fn describe_waits(&self, id: GroupId, description: &mut Description) {
        let Group { slowest, longest_wait, .. } = self.groups[id];
        longest_wait.describe(description);
        description.number(slowest.is_some());
        if let Some((instruction, finishes)) = slowest {
            description.instruction(instruction);
            description.time(finishes);
        }
    }

    pub(super) fn describe(&self, description: &mut Description) {
        for last in [self.last_load, self.last_store, self.last_load_barrier, self.last_store_barrier] {
            description.number(last.is_some());
            last.into_iter().for_each(|group| self.describe_group(group, description));
        }
    }
}
