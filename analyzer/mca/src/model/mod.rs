//! A processor's scheduling model with the overlays applied, and what an instruction costs on it.

mod demand;
mod edit;
mod native;
mod overlay;
mod part;

use std::collections::HashMap;
use std::rc::Rc;

use backlit_mca_format::{Case, Fact, FormId, Machine, Schedule, Set, Trait, Usage};
use backlit_tool::did_you_mean;

pub(crate) use demand::{Claim, Demand, Layout};
pub(crate) use native::host_cpu;
pub(crate) use overlay::{Models, Statement};
pub(crate) use part::Part;

use crate::assembly::Instruction;
use crate::tables::{self, Form};

/// The folder of an overlay that holds scheduling models.
pub(crate) const BACKEND: &str = "mca";

/// A form, and some facts about its operands.
type EntryKey = (FormId, Set<Fact>);

pub(crate) struct Processor {
    index: usize,
    pub(crate) machine: Machine,
    pub(crate) layout: Layout,
    /// What overlays state, by the form and the facts of its case.
    changes: HashMap<EntryKey, Entry>,
    /// By the form and all the facts that hold of an instruction.
    known: HashMap<EntryKey, Option<Rc<Costs>>>,
}

/// All that a model states of an instruction.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) schedule: Schedule,
    pub(crate) may_load: bool,
    pub(crate) may_store: bool,
    pub(crate) has_side_effects: bool,
}

/// An entry, and what follows from it.
pub(crate) struct Costs {
    pub(crate) entry: Entry,
    /// With the enclosing groups.
    pub(crate) usage: Vec<Usage>,
    pub(crate) demand: Demand,
    /// The cycles between two such instructions, if nothing else holds them up.
    pub(crate) reciprocal_throughput: f64,
}

/// The index of a CPU's model.
pub(crate) fn model_named(cpu: &str) -> Result<usize, String> {
    let unknown =
        || format!("unknown CPU '{cpu}'{}", did_you_mean(cpu, tables::cpus().map(|(name, _)| name)));
    tables::model_of(cpu).ok_or_else(unknown)?.ok_or_else(|| format!("'{cpu}' has no scheduling model"))
}

impl Processor {
    fn imported(index: usize) -> Self {
        let machine = tables::machine(index);
        Self { index, layout: Layout::of(&machine), machine, changes: HashMap::new(), known: HashMap::new() }
    }

    pub(crate) fn is_in_order(&self) -> bool {
        self.machine.reorder_buffer <= 1
    }

    /// Nothing, if the model does not support the instruction.
    pub(crate) fn costs(&mut self, instruction: &Instruction) -> Option<Rc<Costs>> {
        let (form, facts) = (instruction.form, instruction.facts());
        if let Some(known) = self.known.get(&(form.id, facts)) {
            return known.clone();
        }
        let costs = self.entry(form, facts).1.map(|entry| Rc::new(self.costs_of(entry)));
        self.known.insert((form.id, facts), costs.clone());
        costs
    }

    fn costs_of(&self, entry: Entry) -> Costs {
        let usage = self.machine.implied_usage(&entry.schedule.usage);
        Costs {
            demand: Demand::of(&usage, &self.machine, &self.layout),
            reciprocal_throughput: reciprocal_throughput(&usage, entry.schedule.uops, &self.machine),
            usage,
            entry,
        }
    }

    /// The facts of the case that applies where `facts` hold, and its entry if the model has one.
    fn entry(&self, form: &Form, facts: Set<Fact>) -> (Set<Fact>, Option<Entry>) {
        let case = tables::cases(self.index, form.class).into_iter().rfind(|case| facts.includes(case.facts));
        let facts = case.as_ref().map(|case| case.facts).unwrap_or_default();
        let imported = || case.map(|Case { schedule, .. }| Entry::new(form, schedule));
        (facts, self.changes.get(&(form.id, facts)).cloned().or_else(imported))
    }
}

impl Entry {
    fn new(form: &Form, schedule: Schedule) -> Self {
        Self {
            schedule,
            may_load: form.traits.has(Trait::Load),
            may_store: form.traits.has(Trait::Store),
            has_side_effects: form.traits.has(Trait::SideEffects),
        }
    }

    /// The cycles until the last result is ready.
    pub(crate) fn latency(&self) -> u32 {
        self.schedule.latencies.iter().max().map_or(0, |&cycles| cycles.into())
    }

    /// The cycles by which a source must be ready before issue, as when it crosses to another unit.
    pub(crate) fn forwarding_delay(&self) -> u32 {
        self.schedule
            .read_advances
            .iter()
            .map(|&(_, cycles)| cycles.min(0).unsigned_abs().into())
            .max()
            .unwrap_or(0)
    }
}

impl Costs {
    /// The latency that reports print.
    pub(crate) fn shown_latency(&self) -> u32 {
        self.entry.latency() + self.entry.forwarding_delay()
    }
}

/// The busiest resource sets the pace. Without resources, the dispatch width does.
fn reciprocal_throughput(usage: &[Usage], uops: u16, machine: &Machine) -> f64 {
    let rate = |usage: &Usage| {
        f64::from(machine.resources[usize::from(usage.resource)].units) / f64::from(usage.cycles)
    };
    // Dividing twice rounds as LLVM does, which shows in JSON.
    let slowest = usage.iter().map(rate).reduce(f64::min);
    slowest.map_or(f64::from(uops) / f64::from(machine.dispatch_width), |rate| 1.0 / rate)
}
