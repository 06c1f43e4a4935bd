//! Entries sorted by key, each under the condition of its section.

use std::borrow::Cow;
use std::ops::Range;

use backlit_tool::did_you_mean;

use crate::{Features, Key, Processors};

/// What a cost measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Reciprocal throughput.
    Throughput,
    /// Latency.
    Latency,
    /// Code size.
    CodeSize,
    /// A blend of size and latency.
    SizeLatency,
}

impl Kind {
    /// The kinds in the order of an entry's figures.
    pub const ALL: [Self; 4] = [Self::Throughput, Self::Latency, Self::CodeSize, Self::SizeLatency];

    /// The name in files and in `-cost-kind`.
    pub fn name(self) -> &'static str {
        ["throughput", "latency", "code-size", "size-latency"][self as usize]
    }
}

/// How the code generator treats an operation on a legal type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// It rewrites it as other operations. This holds where no entry says otherwise.
    Expand,
    /// An instruction does it, perhaps on a wider type.
    Native,
    /// A sequence of the target's own does it.
    Custom,
    /// A library function does it.
    Call,
}

impl Lowering {
    /// The lowerings in the order of their figures.
    pub const ALL: [Self; 4] = [Self::Expand, Self::Native, Self::Custom, Self::Call];
    /// Their names in files.
    pub const NAMES: [&str; 4] = ["expand", "native", "custom", "call"];
}

/// What an entry says about one kind of cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure(pub u16);

impl Figure {
    /// Nothing: a less specific entry decides.
    pub const SILENT: Self = Self(u16::MAX);
    /// The rules compute it, whatever less specific entries say.
    pub const DERIVED: Self = Self(u16::MAX - 1);
    /// The greatest cost that an entry can hold.
    pub(crate) const MOST: u16 = 60_000;

    /// The number, if it is one.
    pub fn number(self) -> Option<u16> {
        (self.0 <= Self::MOST).then_some(self.0)
    }
}

/// The targets that a section applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    /// The features that they have, implied ones included.
    pub needs: Features,
    /// The features that they lack.
    pub lacks: Features,
    /// The one CPU that they are, as [`Processors::representative`] gives it.
    pub cpu: Option<usize>,
}

impl Condition {
    /// Reads a section's name: `all`, or features, `-features` and at most one CPU between commas.
    pub fn parse(text: &str, processors: &Processors) -> Result<Self, String> {
        let mut condition = Self::default();
        for word in text.split(',').map(str::trim).filter(|word| *word != "all") {
            if let Some(name) = word.strip_prefix('-') {
                condition.lacks = condition.lacks | Features::only(processors.feature(name)?);
            } else if word.starts_with('+') || processors.feature(word).is_ok() {
                processors.switch(&mut condition.needs, word)?;
            } else if let Ok(cpu) = processors.cpu(word) {
                if condition.cpu.replace(processors.representative(cpu)).is_some() {
                    return Err("no target is two CPUs at once; give each a section of its own".into());
                }
            } else {
                let features = processors.features.iter().map(|feature| feature.name.as_str());
                let names =
                    features.chain(processors.cpus.iter().map(|cpu| cpu.name.as_str())).chain(["all"]);
                return Err(format!("unknown x86 feature or CPU '{word}'{}", did_you_mean(word, names)));
            }
        }
        if condition.needs.overlaps(&condition.lacks) {
            return Err("no target fits: the section rules out a feature that it also needs".into());
        }
        Ok(condition)
    }

    /// Whether a target is one of them.
    #[inline]
    pub fn holds(&self, features: &Features, cpu: Option<usize>) -> bool {
        features.includes(&self.needs)
            && !features.overlaps(&self.lacks)
            && (self.cpu.is_none() || self.cpu == cpu)
    }

    /// Whether this is a special case of `other`. One CPU is more special than any set of features.
    fn is_narrower_than(&self, other: &Self) -> bool {
        if self.cpu != other.cpu {
            return other.cpu.is_none();
        }
        self != other && self.needs.includes(&other.needs) && self.lacks.includes(&other.lacks)
    }
}

/// One line of a file.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// What it is about.
    pub key: Key,
    /// A figure for each [`Kind`]. A key that is no cost has the same figure in all four.
    pub figures: [Figure; 4],
    /// Its section, in [`Table::conditions`].
    pub condition: u16,
    /// Its file, in [`Table::files`].
    pub file: u16,
    /// Its line, from 1.
    pub line: u32,
}

/// The entries of a folder of files.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Sorted by key. Among those of one key, the later wins.
    pub entries: Cow<'static, [Entry]>,
    /// The conditions of the sections.
    pub conditions: Cow<'static, [Condition]>,
    /// The name of each condition, as the first section that has it is spelt.
    pub sections: Cow<'static, [Cow<'static, str>]>,
    /// The names of the files.
    pub files: Cow<'static, [Cow<'static, str>]>,
}

impl Table {
    /// The entries that give one figure of `key` for a target. The first decides.
    #[inline]
    pub fn candidates(
        &self,
        key: Key,
        kind: Kind,
        features: &Features,
        cpu: Option<usize>,
    ) -> impl Iterator<Item = &Entry> {
        self.entries[self.places(key)].iter().rev().filter(move |entry| {
            entry.figures[kind as usize] != Figure::SILENT
                && self.conditions[usize::from(entry.condition)].holds(features, cpu)
        })
    }

    /// The name of an entry's section.
    pub fn section(&self, entry: &Entry) -> &str {
        &self.sections[usize::from(entry.condition)]
    }

    /// An entry's `file:line`.
    pub fn place(&self, entry: &Entry) -> String {
        format!("{}:{}", self.files[usize::from(entry.file)], entry.line)
    }

    /// Adds an entry that wins over the earlier ones of its key, but for those in a narrower section.
    pub fn add(&mut self, entry: Entry) {
        let condition = |entry: &Entry| &self.conditions[usize::from(entry.condition)];
        let places = self.places(entry.key);
        let narrower =
            places.clone().find(|at| condition(&self.entries[*at]).is_narrower_than(condition(&entry)));
        self.entries.to_mut().insert(narrower.unwrap_or(places.end), entry);
    }

    /// Where the entries of `key` are.
    pub fn places(&self, key: Key) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.key < key);
        start..start + self.entries[start..].iter().take_while(|entry| entry.key == key).count()
    }
}
