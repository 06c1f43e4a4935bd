//! The page that a reviewer reads: changes, then workloads, then the gates' verdicts.

use super::Compared;
use crate::changes::Group;
use crate::commands::{scope_title, title};
use crate::page::{Align, Block, Cell, Line, Table, counted, name, one_to_a_line, words};
use crate::workloads::Effect;

/// How many workloads a table gives, unless all are asked for.
const MOST_ROWS: usize = 30;

pub(super) fn page(report: &Compared, all: bool) -> Vec<Block> {
    let mut page = Vec::new();
    if report.changes.is_empty() {
        let same = name(&report.old).words(" and ").name(&report.new).words(" have the same figures.");
        page.push(Block::Paragraph(same));
    }
    for groups in report.changes.chunk_by(|a, b| a.backend == b.backend) {
        let heading = format!("{}: {}", title(groups[0].backend), count_changes(groups));
        page.extend([Block::Heading(words(heading)), changes(groups, all)]);
    }
    if !report.workloads.is_empty() {
        let shown = report.workloads.iter().filter(|effect| effect.old != effect.new || effect.old.is_none());
        page.push(Block::Heading(words(format!("Workloads: {}", tally(&report.workloads)))));
        page.extend(effects(shown.collect(), all));
    }
    for backend in &report.unmeasured {
        let backend = title(backend).to_lowercase();
        page.push(Block::Paragraph(words(format!("No workload measures the changes to the {backend}."))));
    }
    if let Some(limit) = report.max_regression {
        page.push(Block::Heading(words(match report.offenders.len() {
            0 => format!("PASS: no regression is over {limit}%"),
            count => format!("FAIL: {} over {limit}%", counted(count, "regression")),
        })));
        page.extend(effects(report.offenders.iter().collect(), all));
    }
    if let Some(untested) = &report.untested {
        page.push(Block::Heading(words(match untested.len() {
            0 => "PASS: tests use every changed entry".to_owned(),
            _ => format!("FAIL: {} that no test uses", count_changes(untested)),
        })));
        page.extend(untested.chunk_by(|a, b| a.backend == b.backend).map(|groups| changes(groups, all)));
    }
    page
}

fn count_changes(groups: &[Group]) -> String {
    counted(groups.iter().map(|group| group.scopes.len() * group.subjects.len()).sum(), "change")
}

fn changes(groups: &[Group], all: bool) -> Block {
    let titles = [scope_title(groups[0].backend), "CPUs", "Entry", "Change"];
    let row = |Group { scopes, cpus, subjects, figures, .. }: &Group| {
        let shifts = figures
            .iter()
            .map(|shift| name(&shift.name).words(" ").name(&shift.old).words(" → ").name(&shift.new));
        let (named, others): (Vec<_>, Vec<_>) = cpus.iter().partition(|cpu| scopes.contains(cpu));
        let cpus = named.into_iter().chain(others);
        vec![
            one_to_a_line(scopes, all),
            one_to_a_line(cpus, all),
            one_to_a_line(subjects, all),
            shifts.collect(),
        ]
    };
    let columns = titles.map(|title| (title, Align::Left)).into();
    Block::Table(Table { columns, rows: groups.iter().map(row).collect() })
}

fn tally(effects: &[Effect]) -> String {
    let label = |effect: &Effect| match effect.regression() {
        worse if worse > 0.0 => "worse",
        better if better < 0.0 => "better",
        _ if effect.old.is_some() => "unchanged",
        _ => "not comparable",
    };
    let counts = ["worse", "better", "unchanged", "not comparable"].into_iter().filter_map(|wanted| {
        let count = effects.iter().filter(|effect| label(effect) == wanted).count();
        (count > 0).then(|| format!("{count} {wanted}"))
    });
    counts.collect::<Vec<_>>().join(", ")
}

fn effects(effects: Vec<&Effect>, all: bool) -> Vec<Block> {
    let figure = |value: Option<f64>| words(value.map_or("none".into(), |value| format!("{value:.2}")));
    let row = |effect: &&Effect| -> Vec<Cell> {
        let change = words(effect.percent.map_or("n/a".into(), |percent| format!("{percent:+.1}%")));
        let place =
            name(&effect.file).words(if effect.part.is_empty() { "" } else { ": " }).name(&effect.part);
        let place = std::iter::once(place).chain(effect.problem.as_deref().map(name)).collect();
        let figures =
            [change, figure(effect.old), figure(effect.new), words(effect.unit)].map(|line| vec![line]);
        figures.into_iter().chain([place, vec![Line::default().list(&effect.cpus, all)]]).collect()
    };
    let numbers = ["Change", "Old", "New"].map(|title| (title, Align::Right));
    let columns =
        numbers.into_iter().chain(["Unit", "Workload", "CPUs"].map(|title| (title, Align::Left))).collect();
    let (shown, hidden) = effects.split_at(if all { effects.len() } else { effects.len().min(MOST_ROWS) });
    let table =
        (!shown.is_empty()).then(|| Block::Table(Table { columns, rows: shown.iter().map(row).collect() }));
    let rest = (!hidden.is_empty())
        .then(|| words(format!("And {} more, which ", hidden.len())).name("--all").words(" lists."));
    table.into_iter().chain(rest.map(Block::Paragraph)).collect()
}
