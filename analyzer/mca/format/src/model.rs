//! Scheduling models as they are compiled in: a processor's resources, and what instructions cost on it.

use serde::{Deserialize, Serialize};

use crate::words::words;
use crate::{RegisterKind, Set};

words! {
    /// Something about an instruction's operands or prefixes that can change its figures.
    Fact {
        /// The first two sources are one register.
        SameSources = "same-sources",
        /// The condition is `a` or `be`, which read both the carry and the zero flag.
        TwoFlags = "two-flags",
        /// The condition is `l`, `ge`, `le` or `g`.
        SignedOrder = "signed-order",
        /// The address has a base, an index and a displacement.
        ThreePartAddress = "three-part-address",
        ScaledIndex = "scaled-index",
        ZeroImmediate = "zero-immediate",
        /// The immediate is 0x88, with which `vperm2f128` clears both lanes.
        ClearingImmediate = "clearing-immediate",
        /// The first operand is `al`, `ax`, `eax` or `rax`.
        Accumulator = "accumulator",
        Lock = "lock",
    }
}

words! {
    /// Whether a result depends on the sources.
    #[derive(Default)]
    Idiom {
        /// It does.
        #[default]
        None = "none",
        /// It does not.
        Independent = "independent",
        /// It is zero.
        Zero = "zero",
    }
}

/// A port, a unit or a group of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resource {
    /// Its name in reports.
    pub name: String,
    /// How many instructions it can serve at once.
    pub units: u8,
    /// The resources that a group chooses among.
    pub members: Vec<u8>,
    /// The resource that is in use whenever this one is.
    pub part_of: Option<u8>,
    /// How many instructions can wait for it, if it has a queue.
    pub buffer: Option<u16>,
}

/// How a register file holds one family of registers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Renaming {
    /// The family.
    pub family: RegisterKind,
    /// How many physical registers one takes.
    pub cost: u8,
    /// Whether a move between two of them can be done by renaming.
    pub removes_moves: bool,
}

/// A pool of physical registers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RegisterFile {
    /// Its name in reports.
    pub name: String,
    /// How many registers it has.
    pub size: u16,
    /// What it renames.
    pub renames: Vec<Renaming>,
    /// How many moves it removes in a cycle, or 0 for any number.
    pub moves_per_cycle: u16,
    /// Whether it removes only moves of a known zero.
    pub zero_moves_only: bool,
}

/// A processor, less its instructions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    /// The name of its file.
    pub name: String,
    /// Micro-ops dispatched in a cycle.
    pub dispatch_width: u16,
    /// Micro-ops in flight. With 0, instructions issue in order.
    pub reorder_buffer: u16,
    /// Instructions retired in a cycle, or 0 for any number.
    pub retire_width: u16,
    /// The resource whose buffer is the load queue.
    pub load_queue: Option<u8>,
    /// The resource whose buffer is the store queue.
    pub store_queue: Option<u8>,
    /// At most 64. Their order decides the columns of reports and the choice among a group's members.
    pub resources: Vec<Resource>,
    /// Without any, registers never run out.
    pub register_files: Vec<RegisterFile>,
}

/// A resource held for some cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Usage {
    /// The index of the resource.
    pub resource: u8,
    /// For how long.
    pub cycles: u32,
}

/// What an instruction costs on a processor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schedule {
    /// Its micro-ops.
    pub uops: u16,
    /// The cycles until each result is ready. Further results take the longest.
    pub latencies: Vec<u16>,
    /// The resources as stated. [`Machine::implied_usage`] adds those that enclose them.
    pub usage: Vec<Usage>,
    /// How many cycles after issue some sources are needed, by the index of the source.
    pub read_advances: Vec<(u8, i16)>,
    /// Whether it waits for its sources.
    pub idiom: Idiom,
    /// Whether it is a move that a register file may remove.
    pub removable_move: bool,
}

/// The figures of a class where some facts hold. The last case that applies wins.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Case {
    /// What must hold.
    pub facts: Set<Fact>,
    /// The figures then.
    pub schedule: Schedule,
}

impl Case {
    /// The key of a class or a form in the case where `facts` hold, such as `XOR32rr if same-sources`.
    pub fn key(name: &str, facts: Set<Fact>) -> String {
        if facts.is_empty() { name.to_owned() } else { format!("{name} if {facts}") }
    }

    /// The reverse of [`Self::key`].
    pub fn split_key(key: &str) -> Result<(&str, Set<Fact>), String> {
        let (name, facts) = key.split_once(" if ").unwrap_or((key, ""));
        Ok((name, facts.parse()?))
    }
}

impl Machine {
    /// The index of the resource called `name`.
    pub fn resource_named(&self, name: &str) -> Option<u8> {
        self.resources.iter().position(|resource| resource.name == name).map(|index| index as u8)
    }

    /// `stated`, with the cycles that it implies on enclosing groups and parents, in the order of resources.
    pub fn implied_usage(&self, stated: &[Usage]) -> Vec<Usage> {
        let mut cycles = vec![0; self.resources.len()];
        let members =
            |resource: &Resource| resource.members.iter().fold(0u64, |all, member| all | 1 << member);
        let groups: Vec<_> = self.resources.iter().map(members).collect();
        for usage in stated {
            let (own, resource) = (usize::from(usage.resource), &self.resources[usize::from(usage.resource)]);
            let parts = if groups[own] == 0 { 1 << own } else { groups[own] };
            for (index, group) in groups.iter().enumerate() {
                if index == own || group & parts == parts {
                    cycles[index] += usage.cycles;
                }
            }
            for parent in std::iter::successors(resource.part_of, |&at| self.resources[at as usize].part_of) {
                cycles[parent as usize] += usage.cycles;
            }
        }
        let all = (0..).zip(cycles).map(|(resource, cycles)| Usage { resource, cycles });
        all.filter(|usage| usage.cycles > 0).collect()
    }
}
