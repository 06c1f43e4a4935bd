//! Checks one entry of an overlay, and changes the processor as it says.

use std::fmt::Display;
use std::ops::Range;

use backlit_mca_format::{Figures, Located, ModelFile, RegisterFileEntry, ResourceEntry, Schedule};
use backlit_tool::{Error, Source, did_you_mean};

use super::{Entry, Part, Processor};
use crate::assembly::read_example;
use crate::tables::Form;

const MOST_UNITS: u8 = 16;
/// Which parts a processor has, and how they fit together, is the importer's to say.
const FIXED: &str = "an overlay cannot change this key";

#[derive(Clone, Copy)]
pub(super) enum Edit<'a> {
    /// One of the processor's own keys.
    Size(Part, u16),
    Resource(&'a ResourceEntry),
    RegisterFile(&'a RegisterFileEntry),
    Instruction(&'a Figures),
    /// What only an imported file can state, with the reason.
    Refused(&'static str),
}

/// Each entry of a file with its key. The processor's come before the instructions'.
pub(super) fn edits(file: &ModelFile) -> Vec<(Located<String>, Edit<'_>)> {
    let mut edits = Vec::new();
    let sizes = [&file.dispatch_width, &file.reorder_buffer, &file.retire_width];
    for ((part, name), stated) in Part::SIZES.into_iter().zip(sizes) {
        if let Some(Located { value, span }) = stated {
            edits.push((Located { value: name.to_owned(), span: span.clone() }, Edit::Size(part, *value)));
        }
    }
    let queues = [&file.load_queue, &file.store_queue].into_iter().flatten();
    edits.extend(queues.map(|queue| (queue.clone(), Edit::Refused(FIXED))));
    let misplaced = Edit::Refused("an overlay lists its entries under [instructions], not [classes]");
    edits.extend(file.classes.0.first().map(|(key, _)| (key.clone(), misplaced)));
    edits.extend(file.resources.0.iter().map(|(key, entry)| (key.clone(), Edit::Resource(entry))));
    edits.extend(file.register_files.0.iter().map(|(key, entry)| (key.clone(), Edit::RegisterFile(entry))));
    edits.extend(file.instructions.0.iter().map(|(key, entry)| (key.clone(), Edit::Instruction(entry))));
    edits
}

pub(super) struct Editor<'a> {
    pub(super) source: &'a Source,
    pub(super) processor: &'a mut Processor,
    pub(super) key: &'a Located<String>,
}

impl Editor<'_> {
    /// Returns what the edit is about and, if it `explains`, the keys of the figures that it gave new values.
    pub(super) fn make(
        &mut self,
        edit: Edit<'_>,
        explains: bool,
    ) -> Result<(Part, Vec<&'static str>), Error> {
        let part = self.subject(edit)?;
        let figures = |processor: &Processor| if explains { processor.figures(part) } else { Vec::new() };
        let before = figures(self.processor);
        match (edit, part) {
            (Edit::Size(_, size), _) => self.resize(part, size)?,
            (Edit::Resource(entry), Part::Resource(index)) => self.change_resource(index, entry)?,
            (Edit::RegisterFile(entry), Part::RegisterFile(index)) => self.change_registers(index, entry)?,
            (Edit::Instruction(figures), Part::Instruction(form, facts)) => {
                let form = crate::tables::form(form);
                let entry = self.changed_entry(form, self.processor.entry(form, facts).1, figures)?;
                self.processor.changes.insert((form.id, facts), entry);
            }
            _ => unreachable!("an edit's subject is of its own kind"),
        }
        let after = figures(self.processor).into_iter();
        Ok((part, after.filter(|figure| !before.contains(figure)).map(|(key, _)| key).collect()))
    }

    fn subject(&self, edit: Edit<'_>) -> Result<Part, Error> {
        let (machine, name) = (&self.processor.machine, &self.key.value);
        match edit {
            Edit::Size(part, _) => Ok(part),
            Edit::Resource(_) => {
                let index = machine.resource_named(name).ok_or_else(|| self.unknown_resource(self.key))?;
                Ok(Part::Resource(index.into()))
            }
            Edit::RegisterFile(_) => {
                let known = machine.register_files.iter().map(|file| &file.name);
                let index = known.clone().position(|known| known == name);
                index.map(Part::RegisterFile).ok_or_else(|| self.unknown("register file", self.key, known))
            }
            Edit::Instruction(_) => {
                let (form, facts) = read_example(name).map_err(|cause| self.error(&self.key.span, cause))?;
                Ok(self.processor.case(form, facts))
            }
            Edit::Refused(reason) => Err(self.error(&self.key.span, reason)),
        }
    }

    fn resize(&mut self, part: Part, size: u16) -> Result<(), Error> {
        let machine = &mut self.processor.machine;
        match part {
            Part::DispatchWidth if size == 0 => {
                return Err(self.error(&self.key.span, "this must be at least 1"));
            }
            Part::DispatchWidth => machine.dispatch_width = size,
            Part::ReorderBuffer => machine.reorder_buffer = size,
            _ => machine.retire_width = size,
        }
        Ok(())
    }

    fn change_resource(&mut self, index: usize, entry: &ResourceEntry) -> Result<(), Error> {
        self.refuse(&entry.members)?;
        self.refuse(&entry.part_of)?;
        let buffer = self.positive(&entry.buffer)?;
        if let Some(Located { value, span }) = &entry.units {
            if !self.processor.machine.resources[index].members.is_empty() {
                return Err(self.error(span, "a group has as many units as members"));
            } else if !(1..=MOST_UNITS).contains(value) {
                return Err(self.error(span, format!("this must be from 1 to {MOST_UNITS}")));
            }
        }
        let resource = &mut self.processor.machine.resources[index];
        resource.units = entry.units.as_ref().map_or(resource.units, |units| units.value);
        resource.buffer = buffer.or(resource.buffer);
        Ok(())
    }

    fn change_registers(&mut self, index: usize, entry: &RegisterFileEntry) -> Result<(), Error> {
        self.refuse(&entry.renames)?;
        self.refuse(&entry.removes_moves)?;
        let size = self.positive(&entry.size)?;
        let file = &mut self.processor.machine.register_files[index];
        file.size = size.unwrap_or(file.size);
        file.moves_per_cycle = entry.moves_per_cycle.unwrap_or(file.moves_per_cycle);
        file.zero_moves_only = entry.zero_moves_only.unwrap_or(file.zero_moves_only);
        Ok(())
    }

    fn changed_entry(&self, form: &Form, old: Option<Entry>, figures: &Figures) -> Result<Entry, Error> {
        let machine = &self.processor.machine;
        let is_whole = figures.uops.is_some() && figures.latency.is_some() && figures.resources.is_some();
        if old.is_none() && !is_whole {
            let model = &machine.name;
            let message = format!(
                "the model of {model} lacks this instruction, so state its uops, latency and resources"
            );
            return Err(self.error(&self.key.span, message));
        }
        let mut resources = figures.resources.iter().flat_map(|resources| &resources.0);
        if let Some((resource, _)) = resources.find(|(_, cycles)| *cycles == 0) {
            let message = "a resource is held for at least 1 cycle: to free it, leave it out";
            return Err(self.error(&resource.span, message));
        }
        let named = form.operands[form.results.into()..].iter().map(|operand| operand.width());
        let sources = named.sum::<usize>() + form.reads.len();
        // LLVM states advances for sources that some forms of a class lack, and an entry may keep those.
        let is_source = |key: &str| {
            let kept = old.iter().flat_map(|old| &old.schedule.read_advances).map(|&(index, _)| index.into());
            (0..sources).chain(kept).any(|index| index.to_string() == key)
        };
        let mut advances = figures.read_advance.iter().flat_map(|advances| &advances.0);
        if let Some((source, _)) = advances.find(|(source, _)| !is_source(&source.value)) {
            let message = format!("{} has {sources} sources, which are numbered from 0", form.name);
            return Err(self.error(&source.span, message));
        }

        let mut entry = old.unwrap_or_else(|| Entry::new(form, Schedule::default()));
        figures.apply(&mut entry.schedule, machine).map_err(|resource| self.unknown_resource(resource))?;
        if entry.schedule.latencies.is_empty() {
            return Err(self.error(&self.key.span, "the list of latencies is empty"));
        } else if entry.schedule.uops == 0 && !entry.schedule.usage.is_empty() {
            return Err(self.error(&self.key.span, "an instruction without micro-ops cannot use resources"));
        }
        entry.may_load = figures.may_load.unwrap_or(entry.may_load);
        entry.may_store = figures.may_store.unwrap_or(entry.may_store);
        entry.has_side_effects = figures.side_effects.unwrap_or(entry.has_side_effects);
        Ok(entry)
    }

    fn refuse<T>(&self, stated: &Option<Located<T>>) -> Result<(), Error> {
        stated.as_ref().map_or(Ok(()), |stated| Err(self.error(&stated.span, FIXED)))
    }

    fn positive(&self, stated: &Option<Located<u16>>) -> Result<Option<u16>, Error> {
        match stated {
            Some(Located { value: 0, span }) => Err(self.error(span, "this must be at least 1")),
            _ => Ok(stated.as_ref().map(|stated| stated.value)),
        }
    }

    fn unknown_resource(&self, name: &Located<String>) -> Error {
        self.unknown("resource", name, self.processor.machine.resources.iter().map(|resource| &resource.name))
    }

    fn unknown<'n>(
        &self,
        what: &str,
        name: &Located<String>,
        known: impl Iterator<Item = &'n String>,
    ) -> Error {
        let (model, hint) = (&self.processor.machine.name, did_you_mean(&name.value, known));
        self.error(&name.span, format!("the model of {model} has no {what} '{}'{hint}", name.value))
    }

    fn error(&self, span: &Range<usize>, message: impl Display) -> Error {
        self.source.error(span.clone(), message)
    }
}
