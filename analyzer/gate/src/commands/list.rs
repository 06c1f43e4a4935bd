//! `model list`: what there is.

use std::collections::BTreeMap;

use backlit_tool::{Context, Error};
use serde::Serialize;

use super::{Report, scope_title, title};
use crate::Parts;
use crate::flags::Choice;
use crate::models::Opened;
use crate::page::{Align, Block, Line, Table, name, words};

#[derive(Serialize)]
pub(super) struct Listing {
    backends: Vec<Backend>,
}

#[derive(Serialize)]
struct Backend {
    backend: &'static str,
    /// How many entries each scope has.
    entries: BTreeMap<String, usize>,
    /// For each CPU, the one whose figures it has.
    cpus: BTreeMap<String, String>,
}

pub(super) fn report(args: &Choice, parts: &Parts<'_>, context: &Context<'_>) -> Result<Listing, Error> {
    let opened = Opened::chosen(args.model.as_deref(), context)?;
    let mut backends = Vec::new();
    for catalog in parts.catalogs {
        let mut entries = BTreeMap::new();
        for entry in catalog.entries(&opened.model, false)? {
            *entries.entry(entry.scope).or_default() += 1;
        }
        let cpus = catalog.cpus().into_iter().map(|cpu| (cpu.name, cpu.same_as)).collect();
        backends.push(Backend { backend: catalog.backend(), entries, cpus });
    }
    Ok(Listing { backends })
}

impl Report for Listing {
    fn page(&self, _: bool) -> Vec<Block> {
        let mut page = Vec::new();
        for Backend { backend, entries, cpus } in &self.backends {
            let scopes_are_cpus = cpus.values().all(|same_as| entries.contains_key(same_as));
            let mut columns = vec![(scope_title(backend), Align::Left), ("Entries", Align::Right)];
            columns.extend(scopes_are_cpus.then_some(("CPUs", Align::Left)));
            let rows = entries.iter().map(|(scope, count)| {
                let users = cpus.iter().filter(|(_, same_as)| *same_as == scope).map(|(cpu, _)| cpu);
                let cells = [name(scope), words(count), Line::default().list(users, true)];
                cells.into_iter().take(columns.len()).map(|line| vec![line]).collect()
            });
            let rows = rows.collect();
            page.extend([Block::Heading(words(title(backend))), Block::Table(Table { columns, rows })]);
            page.extend(
                (!scopes_are_cpus).then(|| Block::Paragraph(words("CPUs: ").list(cpus.keys(), true))),
            );
        }
        page
    }
}
