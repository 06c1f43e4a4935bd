//! `--loops`: each innermost loop with its cycles per iteration and what limits it.

use backlit_tool::{Cancel, Error};

use super::{Analysis, simulate};
use crate::model::Processor;
use crate::pipeline::{self, Cause, Options};
use crate::selection::Structure;
use crate::views::{Block, Json, Page, Run, object};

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
    let mut rows = Vec::new();
    for span in structure.innermost_loops(function) {
        let block = analysis.block(&span.region(), processor)?;
        let cycles = pipeline::pace(&block.tasks, block.processor, options, cancel)?;
        let iterations = options.iterations.max(WARM_UP / block.tasks.len() as u32);
        let options = Options { iterations, timeline_iterations: 0, finds_bottlenecks: true, ..options };
        let run = simulate(&block, options, cancel)?;
        rows.push(Row {
            function: structure.function_of(span),
            label: span.label,
            line: source.position(program.items[span.items.start].1.start).0,
            instructions: block.tasks.len(),
            cycles,
            bottleneck: bottleneck(&block, &run, cycles),
        });
    }
    Ok(if flags.json { json(&rows) } else { table(&rows) })
}

fn bottleneck(block: &Block<'_>, run: &Run, cycles: f64) -> String {
    let machine = &block.processor.machine;
    let units = machine.resources.iter().filter(|resource| resource.members.is_empty());
    let units: Vec<_> =
        units.flat_map(|resource| std::iter::repeat_n(&*resource.name, resource.units.into())).collect();
    let busy = |column: usize| {
        run.record.pressure.iter().skip(column).step_by(units.len()).sum::<u64>() as f64
            / f64::from(run.options.iterations)
    };
    let mut saturated: Vec<_> = (0..units.len())
        .filter(|&column| busy(column) >= NEAR * cycles)
        .map(|column| units[column])
        .collect();
    saturated.dedup();
    let uops: u32 = block.tasks.iter().map(|task| task.uops).sum();
    if !saturated.is_empty() {
        return format!("resources: {}", saturated.join(", "));
    } else if f64::from(uops) / f64::from(run.options.dispatch_width) >= NEAR * cycles {
        return "dispatch width".into();
    }
    let Some(found) = &run.bottlenecks else { return "in-order stalls".into() };
    let mut registers = Vec::new();
    for edge in &found.critical_path {
        if let Cause::Register(register) = edge.cause
            && !registers.contains(&register)
        {
            registers.push(register);
        }
    }
    let registers: Vec<_> = registers.into_iter().map(|register| block.style.register(register)).collect();
    match found.registers.max(found.memory).max(found.resources) {
        most if most == 0 || !found.has_stalled => "dispatch width".into(),
        most if most == found.registers && !registers.is_empty() => {
            format!("register dependencies: {}", registers.join(", "))
        }
        most if most == found.memory => "memory dependencies".into(),
        most if most == found.resources => "resource conflicts".into(),
        _ => "latency".into(),
    }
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
    let mut text = String::new();
    object! { "Loops" => Json::from_iter(loops) }.print(&mut text, 0);
    text + "\n"
}
