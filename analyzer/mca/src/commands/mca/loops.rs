//! `--loops`: each innermost loop with its cycles per iteration and what limits it.

use backlit_tool::{Cancel, Error};

use super::{Analysis, simulate};
use crate::model::Processor;
use crate::pipeline::{self, Options, Recurrence};
use crate::selection::Structure;
use crate::views::{Block, Json, Page, busy_cycles, object};

/// A limit that explains this share of the cycles is taken for the bottleneck.
const NEAR: f64 = 0.9;
/// The search for the bottleneck runs this many instructions at least, so that the pipeline fills up.
const WARM_UP: u32 = 2000;

struct Row<'a> {
    function: &'a str,
    label: &'a str,
    line: usize,
    instructions: usize,
    cycles: f64,
    bottleneck: String,
}

pub(super) fn report(
    analysis: &mut Analysis<'_>,
    processor: &mut Processor,
    options: Options,
    cancel: &Cancel,
) -> Result<String, Error> {
    let (flags, program, source) = (analysis.flags, analysis.program, analysis.source);
    if flags.loop_label.is_some() || !flags.simulates() {
        return Err(Error::new("--loops cannot be combined with --loop or -instruction-tables"));
    }
    let structure = Structure::of(program, source);
    let function = flags.function.as_deref().map(|name| structure.function(name)).transpose()?;
    let loops = structure.innermost_loops(function);
    analysis.count_instructions(loops.iter().map(|span| &span.items))?;
    let (mut rows, mut lines) = (Vec::new(), source.line_counter());
    for span in loops {
        let block = analysis.block(&span.region(), processor)?;
        let cycles = pipeline::pace(&block.tasks, block.processor, options, cancel)?;
        rows.push(Row {
            function: structure.function_of(&span),
            label: span.label,
            line: lines.at(program.items[span.items.start].1.start),
            instructions: block.tasks.len(),
            cycles,
            bottleneck: bottleneck(&block, cycles, options, cancel)?,
        });
    }
    Ok(if flags.json { json(&rows) } else { table(&rows) })
}

/// What holds a loop to `cycles` for each iteration.
fn bottleneck(block: &Block<'_>, cycles: f64, options: Options, cancel: &Cancel) -> Result<String, Error> {
    let explains = |limit: f64| limit >= NEAR * cycles;
    let Recurrence { cycles: chain, registers } = Recurrence::of(&block.tasks, block.processor);
    if explains(chain) {
        let names: Vec<_> = registers.into_iter().map(|register| block.style.register(register)).collect();
        return Ok(format!("register dependencies: {}", names.join(", ")));
    }
    let iterations = options.iterations.max(WARM_UP / block.tasks.len() as u32);
    let run = simulate(
        block,
        Options { iterations, timeline_iterations: 0, finds_bottlenecks: true, ..options },
        cancel,
    )?;
    let mut saturated =
        Vec::from_iter(busy_cycles(block, &run).filter(|&(_, busy)| explains(busy)).map(|(name, _)| name));
    saturated.dedup();
    if !saturated.is_empty() {
        return Ok(format!("resources: {}", saturated.join(", ")));
    }
    let uops: u64 = block.tasks.iter().map(|task| u64::from(task.uops)).sum();
    let cause = match &run.bottlenecks {
        _ if explains(uops as f64 / f64::from(options.dispatch_width)) => "dispatch width",
        _ if block.processor.is_in_order() => "in-order stalls",
        Some(found) if !found.has_stalled => "dispatch width",
        Some(found) if found.memory > found.registers.max(found.resources) => "memory dependencies",
        Some(found) if found.resources > found.registers => "resource conflicts",
        _ => "latency",
    };
    Ok(cause.into())
}

fn table(rows: &[Row<'_>]) -> String {
    if rows.is_empty() {
        return "No loops found.\n".into();
    }
    let widest = |heading: &str, cell: fn(&Row<'_>) -> usize| {
        rows.iter().map(cell).fold(heading.len(), usize::max) + 2
    };
    let loop_column = widest("Function", |row| row.function.len());
    let figures_column = loop_column + widest("Loop", |row| row.label.len());
    let mut page = Page::default();
    page.add("Function")
        .at(loop_column)
        .add("Loop")
        .at(figures_column)
        .add(" Line  Instructions  Cycles/iteration  Bottleneck\n");
    for Row { function, label, line, instructions, cycles, bottleneck } in rows {
        page.add(function).at(loop_column).add(label).at(figures_column);
        page.show(format_args!("{line:5}  {instructions:12}  {cycles:16.2}  {bottleneck}\n"));
    }
    page.text
}

fn json(rows: &[Row<'_>]) -> String {
    let loops = rows.iter().map(|row| {
        object! {
            "Function" => row.function,
            "Label" => row.label,
            "Line" => row.line,
            "Instructions" => row.instructions,
            "CyclesPerIteration" => row.cycles,
            "Bottleneck" => &*row.bottleneck,
        }
    });
    object! { "Loops" => Json::from_iter(loops) }.into_text()
}
