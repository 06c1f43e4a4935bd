//! Resources as bits, and what an instruction asks of them at issue.

use backlit_mca_format::{Machine, Usage};

/// Gives each resource a bit: first the units, then the groups. `--json` prints these masks.
pub(crate) struct Layout {
    /// By resource.
    pub(crate) bits: Vec<u64>,
    /// By resource: the bits of a group's members, or a unit's own.
    pub(crate) units: Vec<u64>,
    /// By the position of the bit.
    pub(crate) resources: Vec<u8>,
}

/// One resource that an instruction takes at issue.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub(crate) resource: u8,
    pub(crate) bit: u64,
    pub(crate) units: u64,
    /// Those that no smaller claim accounts for.
    pub(crate) cycles: u32,
    /// How many units must be free: one, and one for each smaller claim within this one.
    pub(crate) needed: u32,
    /// The smaller claims take all of this group's units, so it locks the group and takes none.
    pub(crate) locks_group: bool,
}

pub(crate) struct Demand {
    /// The most particular first.
    pub(crate) claims: Vec<Claim>,
    /// The bits of the groups that must not be locked.
    pub(crate) groups: u64,
    /// Whether two claimed groups share a unit.
    pub(crate) has_overlap: bool,
    /// The resources in whose queues the instruction waits.
    pub(crate) buffers: Vec<u8>,
}

impl Layout {
    pub(super) fn of(machine: &Machine) -> Self {
        let members = |resource: u8| &machine.resources[usize::from(resource)].members;
        let mut resources: Vec<u8> = (0..machine.resources.len() as u8).collect();
        resources.sort_by_key(|&resource| !members(resource).is_empty());
        let mut bits = vec![0; resources.len()];
        for (position, &resource) in resources.iter().enumerate() {
            bits[usize::from(resource)] = 1 << position;
        }
        let units_of = |(resource, &bit)| {
            members(resource)
                .iter()
                .map(|&member| bits[usize::from(member)])
                .reduce(|all, one| all | one)
                .unwrap_or(bit)
        };
        Self { units: (0..).zip(&bits).map(units_of).collect(), bits, resources }
    }

    /// The resource that has the lowest bit of `mask`.
    pub(crate) fn resource_at(&self, mask: u64) -> usize {
        self.resources[mask.trailing_zeros() as usize].into()
    }
}

impl Claim {
    pub(crate) fn is_group(&self) -> bool {
        self.bit != self.units
    }
}

impl Demand {
    /// `usage` includes the enclosing groups, whose cycles are those of their members and their own.
    pub(super) fn of(usage: &[Usage], machine: &Machine, layout: &Layout) -> Self {
        let claim = |&Usage { resource, cycles }: &Usage| {
            let (bit, units) = (layout.bits[usize::from(resource)], layout.units[usize::from(resource)]);
            Claim { resource, bit, units, cycles, needed: 1, locks_group: false }
        };
        let mut claims: Vec<_> = usage.iter().map(claim).collect();
        claims.sort_by_key(|claim| ((claim.bit | claim.units).count_ones(), claim.bit));

        let parent = |usage: &Usage| machine.resources[usize::from(usage.resource)].part_of;
        let (mut groups, mut grouped_units, mut has_overlap) = (0, 0, false);
        for at in 0..claims.len() {
            let inner = claims[at];
            if inner.is_group() {
                groups |= inner.bit;
                if inner.cycles == 0 {
                    continue;
                }
                has_overlap |= grouped_units & inner.units != 0;
                grouped_units |= inner.units;
            }
            // What a resource has from its parts was never counted in the groups around it.
            let from_parts: u32 = usage
                .iter()
                .filter(|part| parent(part) == Some(inner.resource))
                .map(|part| part.cycles)
                .sum();
            for outer in claims[at + 1..].iter_mut().filter(|outer| outer.units & inner.units == inner.units)
            {
                outer.cycles = outer.cycles.saturating_sub(inner.cycles.saturating_sub(from_parts));
                outer.needed += 1;
            }
        }
        claims.retain(|claim| claim.cycles > 0);
        for claim in claims.iter_mut().filter(|claim| claim.needed > claim.units.count_ones()) {
            (claim.locks_group, claim.needed) = (true, 0);
        }

        let holds = |group: u8, member| machine.resources[usize::from(group)].members.contains(&member);
        let waits_in = |&resource: &u8| {
            machine.resources[usize::from(resource)].buffer.is_some()
                && usage.iter().any(|used| {
                    used.resource == resource || parent(used).is_some_and(|whole| holds(resource, whole))
                })
        };
        Self {
            claims,
            groups,
            has_overlap,
            buffers: (0..machine.resources.len() as u8).filter(waits_in).collect(),
        }
    }
}
