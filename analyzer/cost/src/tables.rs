//! The figures in force: the compiled-in tables, under a user's overlay.

use std::borrow::Cow::Borrowed;

use backlit_cost_format::{
    Author, Catalog, Condition, Cpu, Document, Entry, Feature, Features, Figure, Key, Name, Table, TableReader,
};
use backlit_tool::{Base, Error, Model};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

pub(crate) struct Tables {
    overlay: Table,
    base: Base,
}

impl Tables {
    pub(crate) fn load(model: &Model) -> Result<Self, Error> {
        let mut reader = TableReader::new(&CATALOG, Author::Person);
        for source in model.overlay_files("cost")? {
            Document::read(&source, |text| reader.read(&source.name, text))?;
        }
        Ok(Self { overlay: reader.finish(), base: model.base })
    }

    /// The earlier win.
    pub(crate) fn in_order(&self) -> Vec<&Table> {
        let project = (self.base == Base::Bundled).then_some(&PROJECT);
        let all = [Some(&self.overlay), project, Some(&IMPORTED)];
        all.into_iter().flatten().filter(|table| !table.entries.is_empty()).collect()
    }
}
