//! Resource pressure: the cycles for which each instruction holds each unit.

use backlit_mca_format::{Machine, Resource};

use super::page::{Page, Rounded};
use super::{Block, Json, Run, object};

const COLUMN_WIDTH: usize = 7;

pub(super) struct Pressure {
    /// A row for each instruction and then one of totals, each a whole number over `divisor`.
    cells: Vec<u64>,
    columns: usize,
    divisor: u64,
}

/// Each unit: its resource's place among those that are no groups, the resource, and which of several it is.
fn units(machine: &Machine) -> impl Iterator<Item = (usize, &Resource, Option<u8>)> {
    let ungrouped = machine.resources.iter().filter(|resource| resource.members.is_empty()).enumerate();
    ungrouped.flat_map(|(place, resource)| {
        (0..resource.units).map(move |unit| (place, resource, (resource.units > 1).then_some(unit)))
    })
}

/// The names of the columns, for JSON.
pub(crate) fn resource_names(machine: &Machine) -> Json {
    // LLVM appends the unit's number as a raw character.
    let name = |(_, resource, unit): (usize, &Resource, Option<u8>)| match unit {
        Some(unit) => format!("{}.{}", resource.name, char::from(unit)),
        None => resource.name.clone(),
    };
    units(machine).map(|unit| Json::from(&*name(unit))).collect()
}

/// Each unit's resource, and the cycles for which the unit is busy in an iteration.
pub(crate) fn busy_cycles<'a>(
    block: &Block<'a>,
    run: &Run,
) -> impl Iterator<Item = (&'a str, f64)> + use<'a> {
    let Pressure { mut cells, columns, divisor } = Pressure::of(block, Some(run));
    let totals = cells.split_off(cells.len() - columns);
    let all = units(&block.processor.machine).zip(totals);
    all.map(move |((_, resource, _), total)| (&*resource.name, total as f64 / divisor as f64))
}

impl Pressure {
    pub(super) fn of(block: &Block<'_>, run: Option<&Run>) -> Self {
        let columns = units(&block.processor.machine).count();
        let (mut cells, divisor) = match run {
            Some(run) => (run.record.pressure.clone(), run.options.iterations.into()),
            None => evenly_spread(block, columns),
        };
        let totals: Vec<u64> =
            (0..columns).map(|column| cells.iter().skip(column).step_by(columns).sum()).collect();
        cells.extend(totals);
        Self { cells, columns, divisor }
    }

    pub(super) fn print(&self, block: &Block<'_>, page: &mut Page) {
        let mut heading = Page::default();
        page.add("\n\nResources:\n");
        for (column, (place, resource, unit)) in (1..).zip(units(&block.processor.machine)) {
            let label = unit.map_or(format!("[{place}]"), |unit| format!("[{place}.{unit}]"));
            page.add(&label).at(6).add("- ").add(&resource.name).add("\n");
            heading.add(&label).at(column * COLUMN_WIDTH);
        }
        let (rows, totals) = self.cells.split_at(self.cells.len() - self.columns);
        page.add("\n\nResource pressure per iteration:\n").add(&heading.text).add("\n");
        self.print_row(totals, page);
        page.add("\n\nResource pressure by instruction:\n").add(&heading.text).add("Instructions:\n");
        for (row, line) in rows.chunks(self.columns).zip(&block.lines) {
            self.print_row(row, page);
            page.add(&line.text).add("\n");
        }
    }

    fn print_row(&self, row: &[u64], page: &mut Page) {
        for (column, &cell) in (1..).zip(row) {
            match cell as f64 / self.divisor as f64 {
                ..=0.005 => page.add(" - "),
                cycles => page.show(Rounded(cycles, 2)),
            };
            page.at(column * COLUMN_WIDTH);
        }
    }

    pub(super) fn json(&self) -> Json {
        let used = self.cells.iter().enumerate().filter(|(_, cell)| **cell > 0).map(|(at, &cell)| {
            object! {
                "InstructionIndex" => at / self.columns,
                "ResourceIndex" => at % self.columns,
                "ResourceUsage" => cell as f64 / self.divisor as f64,
            }
        });
        object! { "ResourcePressureInfo" => Json::from_iter(used) }
    }
}

/// Without a simulation, a claim's cycles are shared among its members, and a member's among its units.
fn evenly_spread(block: &Block<'_>, columns: usize) -> (Vec<u64>, u64) {
    let resources = &block.processor.machine.resources;
    let mut first_columns = vec![0];
    for resource in resources {
        let width = if resource.members.is_empty() { resource.units.into() } else { 0 };
        first_columns.push(first_columns[first_columns.len() - 1] + width);
    }
    // By resource: each column with the number that its share is one of.
    let shares_of = |(index, resource): (usize, &Resource)| -> Vec<(usize, u64)> {
        let alone = [index as u8];
        let members = if resource.members.is_empty() { &alone[..] } else { &resource.members };
        let of_member = |&member: &u8| {
            let columns = first_columns[usize::from(member)]..first_columns[usize::from(member) + 1];
            let ways = (members.len() * columns.len()) as u64;
            columns.map(move |column| (column, ways))
        };
        members.iter().flat_map(of_member).collect()
    };
    let shares: Vec<_> = resources.iter().enumerate().map(shares_of).collect();
    let common_multiple = |multiple: u64, ways: u64| {
        (1..=ways).map(|times| times * multiple).find(|larger| larger % ways == 0).unwrap_or(multiple)
    };
    let divisor = shares.iter().flatten().map(|&(_, ways)| ways).fold(1, common_multiple);

    let mut cells = vec![0; columns * block.tasks.len()];
    for (row, task) in cells.chunks_mut(columns).zip(&block.tasks) {
        for claim in &task.costs.demand.claims {
            for &(column, ways) in &shares[usize::from(claim.resource)] {
                row[column] += u64::from(claim.cycles) * (divisor / ways);
            }
        }
    }
    (cells, divisor)
}
