//! A processor's figures by name, as overlays state them and `backlit-analyzer model` shows them.

use std::collections::BTreeSet;

use backlit_mca_format::{Case, Fact, FormId, Set};

use super::Processor;
use crate::tables::{self, Form};

/// What one entry of an overlay is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    DispatchWidth,
    ReorderBuffer,
    RetireWidth,
    Resource(usize),
    RegisterFile(usize),
    /// A form in the case that has these facts.
    Instruction(FormId, Set<Fact>),
}

impl Part {
    pub(super) const SIZES: [(Self, &str); 3] = [
        (Self::DispatchWidth, "dispatch-width"),
        (Self::ReorderBuffer, "reorder-buffer"),
        (Self::RetireWidth, "retire-width"),
    ];
}

impl Processor {
    /// Every part but the instructions.
    pub(crate) fn hardware(&self) -> impl Iterator<Item = Part> + use<> {
        let resources = (0..self.machine.resources.len()).map(Part::Resource);
        let files = (0..self.machine.register_files.len()).map(Part::RegisterFile);
        Part::SIZES.into_iter().map(|(part, _)| part).chain(resources).chain(files)
    }

    /// The case that an instruction falls in if `facts` hold of it.
    pub(crate) fn case(&self, form: &Form, facts: Set<Fact>) -> Part {
        Part::Instruction(form.id, self.entry(form, facts).0)
    }

    /// Every case that the imported model tells apart.
    pub(crate) fn cases(&self, form: &'static Form) -> impl Iterator<Item = Part> + use<> {
        tables::cases(self.index, form.class).into_iter().map(|case| Part::Instruction(form.id, case.facts))
    }

    /// The part's dotted key, such as `resources.HWPort0` or `instructions.XOR32rr if same-sources`.
    pub(crate) fn key(&self, part: Part) -> String {
        match part {
            Part::Resource(index) => format!("resources.{}", self.machine.resources[index].name),
            Part::RegisterFile(index) => {
                format!("register-files.{}", self.machine.register_files[index].name)
            }
            Part::Instruction(form, facts) => {
                format!("instructions.{}", Case::key(tables::form(form).name, facts))
            }
            _ => Part::SIZES.iter().filter(|(size, _)| *size == part).map(|(_, key)| *key).collect(),
        }
    }

    /// The dotted key that states the part in the imported file, where a class stands for its forms.
    pub(crate) fn imported_key(&self, part: Part) -> String {
        let Part::Instruction(form, facts) = part else { return self.key(part) };
        format!("classes.{}", Case::key(tables::class_name(tables::form(form).class), facts))
    }

    /// What an overlay can state of a part, as keys and TOML values. An instruction that is lacking has none.
    pub(crate) fn figures(&self, part: Part) -> Vec<(&'static str, String)> {
        let machine = &self.machine;
        match part {
            Part::DispatchWidth => vec![("dispatch-width", machine.dispatch_width.to_string())],
            Part::ReorderBuffer => vec![("reorder-buffer", machine.reorder_buffer.to_string())],
            Part::RetireWidth => vec![("retire-width", machine.retire_width.to_string())],
            Part::Resource(index) => {
                let resource = &machine.resources[index];
                let units = resource.members.is_empty().then(|| ("units", resource.units.to_string()));
                units.into_iter().chain(resource.buffer.map(|size| ("buffer", size.to_string()))).collect()
            }
            Part::RegisterFile(index) => {
                let file = &machine.register_files[index];
                vec![
                    ("size", file.size.to_string()),
                    ("moves-per-cycle", file.moves_per_cycle.to_string()),
                    ("zero-moves-only", file.zero_moves_only.to_string()),
                ]
            }
            Part::Instruction(form, facts) => {
                let Some(entry) = self.entry(tables::form(form), facts).1 else { return Vec::new() };
                let flags =
                    [entry.may_load, entry.may_store, entry.has_side_effects].map(|flag| flag.to_string());
                entry
                    .schedule
                    .figures(machine)
                    .into_iter()
                    .chain(Self::FLAGS.into_iter().zip(flags))
                    .collect()
            }
        }
    }

    /// The figures of an instruction that come from its form, and so are alike on every imported model.
    pub(crate) const FLAGS: [&str; 3] = ["may-load", "may-store", "side-effects"];

    /// The reciprocal throughput, if the part is an instruction that the model has.
    pub(crate) fn throughput(&self, part: Part) -> Option<f64> {
        let Part::Instruction(form, facts) = part else { return None };
        Some(self.costs_of(self.entry(tables::form(form), facts).1?).reciprocal_throughput)
    }

    /// The name, in the log of used entries, of the entry with a dotted key.
    pub(crate) fn id(&self, key: &str) -> String {
        format!("{}/{key}", self.machine.name)
    }

    /// In that log, what only a simulation can show.
    pub(crate) fn simulation_id(&self) -> String {
        self.id("simulation")
    }

    /// The entries that have been read so far.
    pub(crate) fn used_ids(&self, has_simulated: bool) -> BTreeSet<String> {
        let is_in_tables = |part: &Part| matches!(part, Part::DispatchWidth | Part::Resource(_));
        let hardware = self.hardware().filter(|part| has_simulated || is_in_tables(part));
        let instructions = self.known.keys().map(|&(form, facts)| self.case(tables::form(form), facts));
        let keys = hardware.chain(instructions).flat_map(|part| [self.key(part), self.imported_key(part)]);
        keys.map(|key| self.id(&key)).chain(has_simulated.then(|| self.simulation_id())).collect()
    }
}
