//! The targets on which tables are compared and checked, and a key's figures on one of them.

use backlit_cost_format::{Condition, Entry, Features, Figure, Key, Kind, Table};
use backlit_cost_rules::{Machine, Query, Rules, Target};
use rustc_hash::FxHashMap;

use crate::tables::PROCESSORS;
use crate::target::features_of_cpu;

/// One target under one model.
pub(super) struct Probe<'a> {
    /// `None` for the least target that fits a section.
    pub(super) cpu: Option<&'static str>,
    pub(super) machine: Machine,
    pub(super) tables: &'a [&'a Table],
}

impl<'a> Probe<'a> {
    pub(super) fn of_cpu(cpu: usize, tables: &'a [&'a Table]) -> Self {
        let probe = Self::new(at_its_best(cpu), Some(PROCESSORS.representative(cpu)), tables);
        Self { cpu: Some(PROCESSORS.cpus[cpu].name.as_str()), ..probe }
    }

    fn of_section(condition: &Condition, tables: &'a [&'a Table]) -> Self {
        let features = condition.needs | condition.cpu.map(at_its_best).unwrap_or_default();
        Self::new(PROCESSORS.without(features, condition.lacks), condition.cpu, tables)
    }

    fn new(features: Features, cpu: Option<usize>, tables: &'a [&'a Table]) -> Self {
        let machine =
            Machine::new(&PROCESSORS, tables, Target::usual(&PROCESSORS, features, cpu)).recording();
        Self { cpu: None, machine, tables }
    }

    pub(super) fn find(&self, key: Key, kind: Kind) -> Option<(&Table, &Entry)> {
        self.machine.find(self.tables, key, kind)
    }

    /// The figure that the tables state, given the entry that decides it.
    pub(super) fn stated(key: Key, kind: Kind, entry: Option<&Entry>) -> Figure {
        let unset = if key == Key::ORDERED_EXTRACTION { Figure(0) } else { Figure::DERIVED };
        entry.map_or(unset, |entry| entry.figures[kind as usize])
    }

    pub(super) fn figure(&self, key: Key, kind: Kind) -> Figure {
        Self::stated(key, kind, self.find(key, kind).map(|(_, entry)| entry))
    }

    /// The cost of the key's simplest instruction, with the keys that the rules looked up for it.
    pub(super) fn derive(&self, key: Key, kind: Kind) -> (String, Vec<(Key, Kind)>) {
        self.machine.take_lookups();
        let cost = Query::for_key(key).map(|query| Rules::new(&self.machine, self.tables, kind).cost(&query));
        (cost.unwrap_or_default().to_string(), self.machine.take_lookups().into_iter().collect())
    }

    /// Whether any rule reads the key here.
    pub(super) fn reads(&self, key: Key, kind: Kind) -> bool {
        self.derive(key, kind).1.contains(&(key, kind))
    }
}

/// A CPU's features in its best mode, for a function that has no attributes.
fn at_its_best(cpu: usize) -> Features {
    let mut features = features_of_cpu(Some(cpu), None);
    for (ability, mode) in [("64bit", "64bit-mode"), ("avx512f", "zmm")] {
        if PROCESSORS.has(&features, ability) {
            let _ = PROCESSORS.switch(&mut features, mode);
        }
    }
    features
}

/// Every CPU, and then the least target of each section, which covers what only `-mattr` reaches.
pub(super) struct Survey<'a>(pub(super) Vec<Probe<'a>>);

impl<'a> Survey<'a> {
    pub(super) fn of(tables: &'a [&'a Table]) -> Self {
        Self::with_sections_of(tables, tables)
    }

    pub(super) fn with_sections_of(tables: &'a [&'a Table], others: &[&Table]) -> Self {
        let cpus = (0..PROCESSORS.cpus.len()).map(|cpu| Probe::of_cpu(cpu, tables));
        let sections = others.iter().flat_map(|table| table.conditions.iter());
        Self(cpus.chain(sections.map(|condition| Probe::of_section(condition, tables))).collect())
    }

    /// Which entry of a key decides, for each target and kind that has one.
    pub(super) fn uses(&self, key: Key) -> Uses<'_> {
        let mut uses = Uses::default();
        for (probe, kind) in self.0.iter().flat_map(|probe| Kind::ALL.map(|kind| (probe, kind))) {
            if let Some((_, entry)) = probe.find(key, kind) {
                uses.0.entry(entry).or_default().push((probe, kind));
            }
        }
        uses
    }
}

#[derive(Default)]
pub(super) struct Uses<'a>(FxHashMap<*const Entry, Vec<(&'a Probe<'a>, Kind)>>);

impl<'a> Uses<'a> {
    /// The targets and kinds for which an entry decides.
    pub(super) fn of(&self, entry: &Entry) -> &[(&'a Probe<'a>, Kind)] {
        self.0.get(&std::ptr::from_ref(entry)).map_or(&[], Vec::as_slice)
    }
}
