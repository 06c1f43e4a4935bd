//! Checks overlay files and applies them.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;

use backlit_mca_format::{FORMAT, Fact, Figures, Located, ModelFile, Schedule, Set, Syntax};
use backlit_tool::{Base, Cancel, Error, Model, Source, did_you_mean};

use super::{Entry, EntryKey, Processor};
use crate::assembly::{self, Item, Mode, Settings};
use crate::tables::{self, Form};

const MOST_UNITS: u8 = 16;

/// The model with this index under the chosen overlays. A mistake in any of their files is an error.
pub(crate) fn load(index: Option<usize>, model: &Model) -> Result<Option<Processor>, Error> {
    let mut processors = HashMap::new();
    if model.base == Base::Bundled {
        apply(
            tables::overlay().map(|(name, text, file)| Ok((Source::new(name, text), file))),
            &mut processors,
        )?;
    }
    apply(model.overlay_files("mca")?.into_iter().map(parse), &mut processors)?;
    Ok(index.map(|index| processors.remove(&index).unwrap_or_else(|| Processor::imported(index))))
}

fn parse(source: Source) -> Result<(Source, ModelFile), Error> {
    let mistake = match std::str::from_utf8(&source.text).map(toml::from_str) {
        Ok(Ok(file)) => return Ok((source, file)),
        Ok(Err(mistake)) => mistake,
        Err(cause) => return Err(source.error(cause.valid_up_to()..0, "a TOML file must be saved as UTF-8")),
    };
    // The message names an unknown word and then the known ones, each in backticks.
    let mut words = mistake.message().split('`').skip(1).step_by(2);
    let hint = words
        .next()
        .filter(|_| mistake.message().starts_with("unknown"))
        .map(|given| did_you_mean(given, words));
    Err(source
        .error(mistake.span().unwrap_or(0..0), format!("{}{}", mistake.message(), hint.unwrap_or_default())))
}

/// Applies the files of one overlay.
fn apply(
    files: impl Iterator<Item = Result<(Source, ModelFile), Error>>,
    processors: &mut HashMap<usize, Processor>,
) -> Result<(), Error> {
    let mut changed = HashMap::new();
    for read in files {
        let (source, file) = read?;
        if file.format.value != FORMAT {
            return Err(source.error(file.format.span, format!("this backlit reads format {FORMAT} only")));
        }
        let Located { value: cpu, span } = &file.cpu;
        let index = tables::model_of(cpu).ok_or_else(|| {
            source.error(
                span.clone(),
                format!("unknown CPU '{cpu}'{}", did_you_mean(cpu, tables::cpus().map(|(name, _)| name))),
            )
        })?;
        let index = index.ok_or_else(|| {
            source.error(span.clone(), format!("'{cpu}' has no scheduling model to change"))
        })?;
        let processor = processors.entry(index).or_insert_with(|| Processor::imported(index));
        let mut editor = Editor { source: &source, processor };
        editor.refuse_structure(&file)?;
        editor.change_machine(&file)?;
        for (name, figures) in &file.instructions.0 {
            let key = editor.change_instruction(name, figures)?;
            if let Some((file, earlier)) =
                changed.insert((index, key), (source.name.clone(), name.value.clone()))
            {
                let form = tables::form(key.0).name;
                return Err(editor.error(
                    &name.span,
                    format!("'{earlier}' in {file} already changes this instruction ({form})"),
                ));
            }
        }
    }
    Ok(())
}

struct Editor<'a> {
    source: &'a Source,
    processor: &'a mut Processor,
}

impl Editor<'_> {
    fn error(&self, span: &Range<usize>, message: impl Display) -> Error {
        self.source.error(span.clone(), message)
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

    fn unknown_resource(&self, name: &Located<String>) -> Error {
        self.unknown("resource", name, self.processor.machine.resources.iter().map(|resource| &resource.name))
    }

    fn at_least(&self, least: u16, stated: &Option<Located<u16>>) -> Result<Option<u16>, Error> {
        match stated {
            Some(Located { value, span }) if *value < least => {
                Err(self.error(span, format!("this must be at least {least}")))
            }
            _ => Ok(stated.as_ref().map(|stated| stated.value)),
        }
    }

    /// An overlay changes figures. Which parts a processor has is the importer's to say.
    fn refuse_structure(&self, file: &ModelFile) -> Result<(), Error> {
        fn span<T>(key: &Option<Located<T>>) -> Option<&Range<usize>> {
            key.as_ref().map(|key| &key.span)
        }
        if let Some((class, _)) = file.classes.0.first() {
            return Err(
                self.error(&class.span, "an overlay lists its entries under [instructions], not [classes]")
            );
        }
        let in_resources =
            file.resources.0.iter().flat_map(|(_, entry)| [span(&entry.members), span(&entry.part_of)]);
        let in_files = file
            .register_files
            .0
            .iter()
            .flat_map(|(_, entry)| [span(&entry.renames), span(&entry.removes_moves)]);
        let mut stated = [span(&file.load_queue), span(&file.store_queue)]
            .into_iter()
            .chain(in_resources)
            .chain(in_files)
            .flatten();
        stated.next().map_or(Ok(()), |span| Err(self.error(span, "an overlay cannot change this key")))
    }

    fn change_machine(&mut self, file: &ModelFile) -> Result<(), Error> {
        let mut machine = self.processor.machine.clone();
        machine.dispatch_width = self.at_least(1, &file.dispatch_width)?.unwrap_or(machine.dispatch_width);
        machine.reorder_buffer = self.at_least(0, &file.reorder_buffer)?.unwrap_or(machine.reorder_buffer);
        machine.retire_width = self.at_least(0, &file.retire_width)?.unwrap_or(machine.retire_width);
        for (name, entry) in &file.resources.0 {
            let index = machine.resource_named(&name.value).ok_or_else(|| self.unknown_resource(name))?;
            let resource = &mut machine.resources[usize::from(index)];
            resource.buffer = self.at_least(1, &entry.buffer)?.or(resource.buffer);
            match &entry.units {
                Some(units) if !resource.members.is_empty() => {
                    return Err(self.error(&units.span, "a group has as many units as members"));
                }
                Some(units) if !(1..=MOST_UNITS).contains(&units.value) => {
                    return Err(self.error(&units.span, format!("this must be from 1 to {MOST_UNITS}")));
                }
                Some(units) => resource.units = units.value,
                None => {}
            }
        }
        for (name, entry) in &file.register_files.0 {
            let known = self.processor.machine.register_files.iter().map(|known| &known.name);
            let found = machine.register_files.iter_mut().find(|known| known.name == name.value);
            let found = found.ok_or_else(|| self.unknown("register file", name, known))?;
            found.size = self.at_least(1, &entry.size)?.unwrap_or(found.size);
            found.moves_per_cycle = entry.moves_per_cycle.unwrap_or(found.moves_per_cycle);
            found.zero_moves_only = entry.zero_moves_only.unwrap_or(found.zero_moves_only);
        }
        self.processor.machine = machine;
        Ok(())
    }

    fn change_instruction(&mut self, name: &Located<String>, figures: &Figures) -> Result<EntryKey, Error> {
        let (form, facts) = instruction_named(&name.value).map_err(|cause| self.error(&name.span, cause))?;
        let (key, entry) = self.processor.entry(form, facts);
        if entry.is_none()
            && (figures.uops.is_none() || figures.latency.is_none() || figures.resources.is_none())
        {
            let model = &self.processor.machine.name;
            return Err(self.error(
                &name.span,
                format!(
                    "the model of {model} lacks this instruction, so state its uops, latency and resources"
                ),
            ));
        }
        let mut entry = entry.unwrap_or_else(|| Entry::new(form, Schedule::default()));
        let mut resources = figures.resources.iter().flat_map(|resources| &resources.0);
        if let Some((resource, _)) = resources.find(|(_, cycles)| *cycles == 0) {
            return Err(self
                .error(&resource.span, "a resource is held for at least 1 cycle: to free it, leave it out"));
        }
        let sources =
            form.operands[form.results.into()..].iter().map(|operand| operand.width()).sum::<usize>()
                + form.reads.len();
        let mut advances = figures.read_advance.iter().flat_map(|advances| &advances.0);
        if let Some((source, _)) =
            advances.find(|(source, _)| !source.value.parse().is_ok_and(|index: usize| index < sources))
        {
            return Err(self.error(
                &source.span,
                format!("{} has {sources} sources, which are numbered from 0", form.name),
            ));
        }
        figures
            .apply(&mut entry.schedule, &self.processor.machine)
            .map_err(|resource| self.unknown_resource(resource))?;
        if entry.schedule.latencies.is_empty() {
            return Err(self.error(&name.span, "the list of latencies is empty"));
        }
        if entry.schedule.uops == 0 && !entry.schedule.usage.is_empty() {
            return Err(self.error(&name.span, "an instruction without micro-ops cannot use resources"));
        }
        entry.may_load = figures.may_load.unwrap_or(entry.may_load);
        entry.may_store = figures.may_store.unwrap_or(entry.may_store);
        entry.has_side_effects = figures.side_effects.unwrap_or(entry.has_side_effects);
        self.processor.changes.insert(key, entry);
        Ok(key)
    }
}

/// What a key means: it is an instruction in AT&T syntax, or LLVM's name for a form.
fn instruction_named(key: &str) -> Result<(&'static Form, Set<Fact>), String> {
    if let Some(form) = tables::form_named(key) {
        return Ok((form, Set::default()));
    }
    let read = |mode| {
        let program =
            assembly::read(key.as_bytes(), Settings { syntax: Syntax::Att, mode }, &Cancel::default());
        let program = program.map_err(|cause| cause.to_string())?;
        match (&program.items[..], program.mistakes.into_iter().next()) {
            (_, Some(mistake)) => Err(mistake.message),
            ([(Item::Instruction(instruction), _)], None) => Ok((instruction.form, instruction.facts())),
            _ => Err("a key is exactly one instruction".to_owned()),
        }
    };
    read(Mode::Bits64).or_else(|cause| read(Mode::Bits32).or(Err(cause))).map_err(|cause| {
        let is_name = key.starts_with(char::is_uppercase) && !key.contains(' ');
        if is_name {
            format!("no form is called '{key}'{}", did_you_mean(key, tables::form_names()))
        } else {
            cause
        }
    })
}
