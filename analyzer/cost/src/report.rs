//! Prints costs in opt's words, and explanations in ours.

use std::fmt::Write;

use backlit_cost_format::{Kind, Table};
use backlit_cost_rules::{Cost, Machine, Query, Rules, Step};
use backlit_tool::{Context, Error};

use crate::flags::Flags;

const BUFFER_BYTES: usize = 60_000;

/// The order and the labels of `-cost-kind=all`.
const LABELS: [(Kind, &str); 4] = [
    (Kind::Throughput, "RThru:"),
    (Kind::CodeSize, " CodeSize:"),
    (Kind::Latency, " Lat:"),
    (Kind::SizeLatency, " SizeLat:"),
];

/// How the costs were asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// `-passes='print<cost-model>'`, which prints to standard error.
    Pass,
    /// `-cost-model -analyze`, or neither. The words are the same, on standard output.
    Analyze,
}

pub(crate) struct Report<'a> {
    style: Style,
    kind: Option<Kind>,
    explains: bool,
    tables: &'a [&'a Table],
    text: String,
}

impl<'a> Report<'a> {
    pub(crate) fn new(style: Style, flags: &Flags, tables: &'a [&'a Table]) -> Self {
        Self {
            style,
            kind: flags.kind(),
            explains: flags.explain,
            tables,
            text: String::with_capacity(BUFFER_BYTES + 4096),
        }
    }

    pub(crate) fn function(&mut self, name: &str) {
        self.text.extend(["Printing analysis 'Cost Model Analysis' for function '", name, "':\n"]);
    }

    pub(crate) fn instruction(&mut self, machine: &Machine, query: &Query, print: impl FnOnce(&mut String)) {
        let tables = self.tables;
        let rules = |kind| Rules::new(machine, tables, kind);
        match self.kind.map(|kind| rules(kind).cost(query)) {
            Some(Cost::INVALID) => self.text += "Cost Model: Invalid cost for instruction: ",
            Some(cost) => {
                self.cost("Cost Model: Found an estimated cost of ", cost);
                self.text += " for instruction: ";
            }
            None => self.all_costs(LABELS.map(|(kind, _)| rules(kind).cost(query))),
        }
        print(&mut self.text);
        self.text.push('\n');
        for kind in
            Kind::ALL.into_iter().filter(|kind| self.explains && self.kind.is_none_or(|only| only == *kind))
        {
            if self.kind.is_none() {
                let _ = writeln!(self.text, "  {}:", kind.name());
            }
            explain(&rules(kind).explain(query), 0, &mut self.text);
        }
    }

    fn all_costs(&mut self, costs: [Cost; 4]) {
        self.text += "Cost Model: Found costs of ";
        if costs == [costs[0]; 4] {
            self.cost("", costs[0]);
        } else {
            LABELS.iter().zip(costs).for_each(|((_, label), cost)| self.cost(label, cost));
        }
        self.text += " for: ";
    }

    fn cost(&mut self, label: &str, cost: Cost) {
        self.text += label;
        match cost.number() {
            Some(number) => self.text += itoa::Buffer::new().format(number),
            None => self.text += "Invalid",
        }
    }

    pub(crate) fn flush_if_full(&mut self, context: &mut Context<'_>) -> Result<(), Error> {
        if self.text.len() < BUFFER_BYTES { Ok(()) } else { self.flush(context) }
    }

    pub(crate) fn flush(&mut self, context: &mut Context<'_>) -> Result<(), Error> {
        let stream = if self.style == Style::Pass { &mut context.stderr } else { &mut context.stdout };
        stream.write_all(self.text.as_bytes())?;
        self.text.clear();
        Ok(())
    }
}

/// Steps as an indented tree with their costs in one column. Equal neighbours print once, with a count.
fn explain(steps: &[Step], depth: usize, out: &mut String) {
    for run in steps.chunk_by(|a, b| a == b) {
        let (Step { text, cost, parts }, indent) = (&run[0], "  ".repeat(depth));
        let total = cost.map(|cost| (cost * Cost::from(run.len() as u32)).to_string()).unwrap_or_default();
        if run.len() > 1 && cost.is_some() {
            let _ = writeln!(out, "{total:>8}  {indent}{} of these, each:", run.len());
            explain(&run[..1], depth + 1, out);
        } else {
            let _ = writeln!(out, "{total:>8}  {indent}{text}");
            explain(parts, depth + 1, out);
        }
    }
}
