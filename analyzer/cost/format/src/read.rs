//! Reads files of entries into a table.

use backlit_tool::{Error, Source, did_you_mean};

use crate::document::Value;
use crate::key::parse_type;
use crate::write::EXTRACTION_CHOICES;
use crate::{Condition, Document, Entry, Figure, Key, Kind, Lowering, Mistake, Op, Processors, Table, Type};

/// Of one file. Each takes time in proportion to the file's length to point at.
const MOST_MISTAKES: usize = 100;
/// Of all the files. Checking a model tries each entry on a target for each section.
const MOST_SECTIONS: usize = 1000;
const MOST_ENTRIES: usize = 50_000;
const MOST_FILES: usize = 1000;

/// Who wrote a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// The importer, which also records the legal types and the lowerings.
    Importer,
    /// A person, in an overlay.
    Person,
}

/// Gathers the files of one folder.
pub struct TableReader<'a> {
    processors: &'a Processors,
    author: Author,
    table: Table,
    /// Where each line of the current file starts.
    line_starts: Vec<usize>,
    mistakes: Vec<Mistake>,
}

impl<'a> TableReader<'a> {
    /// Starts with no entries.
    pub fn new(processors: &'a Processors, author: Author) -> Self {
        Self { processors, author, table: Table::default(), line_starts: Vec::new(), mistakes: Vec::new() }
    }

    /// Adds the sound entries of a file, and returns an error for each of the others.
    pub fn read(&mut self, source: &Source) -> Vec<Error> {
        let read = Document::read(source, |text| {
            let document = Document::parse(text)?;
            if self.table.files.len() == MOST_FILES {
                return Err(document
                    .root()
                    .mistake(format!("an overlay has at most {MOST_FILES} files of costs")));
            }
            self.table.files.to_mut().push(source.name.clone().into());
            self.line_starts =
                [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
            let mut sections = document.root().members()?;
            sections.retain(|section| section.name != "format");
            self.each(&sections, Self::section);
            Ok(())
        });
        let mistakes = self.mistakes.drain(..).map(|Mistake { span, message }| source.error(span, message));
        mistakes.chain(read.err()).collect()
    }

    /// Reads every value, whatever is wrong with those before it, up to the limit on mistakes.
    fn each(&mut self, values: &[Value<'_>], read: impl Fn(&mut Self, &Value<'_>) -> Result<(), Mistake>) {
        for value in values {
            if self.mistakes.len() < MOST_MISTAKES
                && let Err(mistake) = read(self, value)
            {
                self.mistakes.push(mistake);
            }
        }
    }

    /// The entries of all the files.
    pub fn finish(self) -> Table {
        self.table
    }

    fn section(&mut self, section: &Value<'_>) -> Result<(), Mistake> {
        let condition = Condition::parse(section.name, self.processors).map_err(|cause| {
            // TOML reads an unquoted `[sse4.1]` as a table inside a table.
            let inner = section.members().unwrap_or_default();
            let mut dotted = inner.iter().map(|inner| format!("{}.{}", section.name, inner.name));
            section.misnamed(match dotted.find(|name| self.processors.feature(name).is_ok()) {
                Some(name) => format!("a name with a dot needs quotes: [\"{name}\"]"),
                None if section.name == "setting" || Key::parse_operation(section.name).is_ok() => {
                    "an entry belongs under a section, such as [all] or [avx2]".into()
                }
                None => cause,
            })
        })?;
        let known = self.table.conditions.iter().position(|known| *known == condition);
        let place = known.unwrap_or(self.table.conditions.len());
        if place == MOST_SECTIONS {
            return Err(
                section.misnamed(format!("an overlay has at most {MOST_SECTIONS} different sections"))
            );
        }
        if known.is_none() {
            self.table.conditions.to_mut().push(condition);
            self.table.sections.to_mut().push(section.name.to_owned().into());
        }
        self.each(&section.members()?, |reader, group| reader.group(group, place as u16));
        Ok(())
    }

    /// The entries that share the part of their key before the first dot.
    fn group(&mut self, group: &Value<'_>, condition: u16) -> Result<(), Mistake> {
        let members = group.members().map_err(|_| {
            group.misnamed("a key is an operation, a dot and a type, without quotes, as in fadd.f32")
        })?;
        match group.name {
            "register" | "lowering" if self.author == Author::Person => {
                return Err(group.misnamed("an overlay changes costs and settings, not the code generator"));
            }
            "register" => self.each(&members, |reader, member| {
                reader.add(
                    member,
                    Key::register(type_named(member)?),
                    [Figure(member.boolean()?.into()); 4],
                    condition,
                )
            }),
            "lowering" => self.each(&members, |reader, member| reader.lowerings(member, condition)),
            name => {
                if name != "setting" {
                    Key::parse_operation(name).map_err(|cause| group.misnamed(cause))?;
                }
                self.each(&members, |reader, member| {
                    let key = Key::parse(name, member.name).map_err(|cause| member.misnamed(cause))?;
                    let figures = if name == "setting" {
                        [choose(member, &EXTRACTION_CHOICES)?; 4]
                    } else {
                        figures(member)?
                    };
                    reader.add(member, Some(key), figures, condition)
                });
            }
        }
        Ok(())
    }

    fn lowerings(&mut self, operation: &Value<'_>, condition: u16) -> Result<(), Mistake> {
        let op = Op::named(operation.name).ok_or_else(|| operation.misnamed("unknown operation"))?;
        operation.members()?.iter().try_for_each(|entry| {
            self.add(
                entry,
                Key::lowering(op, type_named(entry)?),
                [choose(entry, &Lowering::NAMES)?; 4],
                condition,
            )
        })
    }

    fn add(
        &mut self,
        at: &Value<'_>,
        key: Option<Key>,
        figures: [Figure; 4],
        condition: u16,
    ) -> Result<(), Mistake> {
        let key = key.ok_or_else(|| at.misnamed("the type is too large for a key"))?;
        if self.table.entries.len() == MOST_ENTRIES {
            return Err(at.misnamed(format!("an overlay has at most {MOST_ENTRIES} costs")));
        }
        let clashes = |other: &&Entry| {
            let both = |kind: usize| other.figures[kind] != Figure::SILENT && figures[kind] != Figure::SILENT;
            other.condition == condition && (0..4).any(both)
        };
        if let Some(other) = self.table.entries[self.table.places(key)].iter().find(clashes) {
            let place = self.table.place(other);
            return Err(at.misnamed(format!("'{key}' is already set for these targets at {place}")));
        }
        let file = self.table.files.len() as u16 - 1;
        let line = self.line_starts.partition_point(|start| *start <= at.name_span.start) as u32;
        self.table.add(Entry { key, figures, condition, file, line });
        Ok(())
    }
}

fn type_named(value: &Value<'_>) -> Result<Type, Mistake> {
    parse_type(value.name).map_err(|cause| value.misnamed(cause))
}

fn choose(value: &Value<'_>, choices: &[&str]) -> Result<Figure, Mistake> {
    let found = value.string().ok().and_then(|given| choices.iter().position(|choice| *choice == given));
    let found = found.ok_or_else(|| value.mistake(format!("expected \"{}\"", choices.join("\" or \""))))?;
    Ok(Figure(found as u16))
}

/// One figure for all kinds, a list of four, or a table of some.
fn figures(value: &Value<'_>) -> Result<[Figure; 4], Mistake> {
    let names = Kind::ALL.map(Kind::name);
    if let Ok(members) = value.members() {
        let mut figures = [Figure::SILENT; 4];
        for member in &members {
            let kind = names.iter().position(|name| *name == member.name).ok_or_else(|| {
                let hint = did_you_mean(member.name, names);
                member.misnamed(format!("'{}' is none of {}{hint}", member.name, names.join(", ")))
            })?;
            figures[kind] = figure(member)?;
        }
        return if members.is_empty() { Err(value.mistake("the entry sets no cost")) } else { Ok(figures) };
    }
    match value.items().as_deref() {
        Ok([a, b, c, d]) => Ok([figure(a)?, figure(b)?, figure(c)?, figure(d)?]),
        Ok(_) => Err(value.mistake(format!("a list has four costs: [{}]", names.join(", ")))),
        Err(_) => Ok([figure(value)?; 4]),
    }
}

fn figure(value: &Value<'_>) -> Result<Figure, Mistake> {
    if value.string().is_ok_and(|word| word == "derived") {
        return Ok(Figure::DERIVED);
    }
    let number = value.integer().ok().and_then(|number| Figure(number.try_into().ok()?).number());
    let expected = || format!("a cost is a whole number from 0 to {}, or \"derived\"", Figure::MOST);
    number.map(Figure).ok_or_else(|| value.mistake(expected()))
}
