//! Finds the mistakes in an overlay, and the entries that change nothing.

use std::ops::Range;

use backlit_cost_format::{Entry, Kind};
use backlit_tool::catalog::Finding;
use backlit_tool::{Base, Error, Model, Severity, Source};

use super::survey::{Probe, Survey};
use crate::tables::{Tables, project_files};

pub(super) fn findings(model: &Model) -> Result<Vec<Finding>, Error> {
    let (files, base) = match (&model.overlay, model.base) {
        (None, Base::Bundled) => (project_files(), Base::Imported),
        _ => (model.overlay_files("cost")?, model.base),
    };
    let (tables, errors) = Tables::read(&files, base);
    let in_order = tables.in_order();
    let (survey, overlay) = (Survey::of(&in_order), tables.own());
    let mut entries: Vec<_> = overlay.entries.iter().collect();
    entries.sort_by_key(|entry| (entry.file, entry.line));
    let warnings = entries.into_iter().filter_map(|entry| {
        let cause = why_idle(entry, &survey)?;
        let file = files.iter().find(|file| file.name == overlay.files[usize::from(entry.file)])?;
        let message = format!("'{}' changes nothing: {cause}", entry.key);
        Some(Finding::Warning(file.message(Severity::Warning, line_span(file, entry.line), message)))
    });
    Ok(errors.into_iter().map(Finding::Error).chain(warnings).collect())
}

fn why_idle(entry: &Entry, survey: &Survey<'_>) -> Option<&'static str> {
    let key = entry.key;
    let makes_a_difference = |(probe, kind): &(&Probe<'_>, Kind)| {
        let target = &probe.machine.target;
        let mut candidates =
            probe.tables.iter().flat_map(|table| table.candidates(key, *kind, &target.features, target.cpu));
        Probe::stated(key, *kind, candidates.nth(1)) != entry.figures[*kind as usize]
    };
    let mut differences = survey.uses(entry).filter(makes_a_difference).peekable();
    if survey.uses(entry).next().is_none() {
        Some("other entries win on every target of its section")
    } else if differences.peek().is_none() {
        Some("its targets have these figures already")
    } else if !differences.any(|(probe, kind)| probe.reads(key, kind)) {
        Some("no rule reads it on these targets; --explain shows the keys that an instruction uses")
    } else {
        None
    }
}

fn line_span(file: &Source, line: u32) -> Range<usize> {
    let mut lines = file.text.split_inclusive(|byte| *byte == b'\n');
    let start = lines.by_ref().take(line as usize - 1).map(<[u8]>::len).sum();
    start..start + lines.next().unwrap_or_default().trim_ascii_end().len()
}
