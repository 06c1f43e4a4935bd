//! The bottleneck analysis: the causes of a growing backlog, and the critical sequence.

use super::page::{Page, Rounded};
use super::{Block, Json, Run, object};
use crate::pipeline::{Bottlenecks, Cause, Edge};

const INSTRUCTION_COLUMN: usize = 14;
const CAUSE_COLUMN: usize = 58;
const LOOP_CARRIED: &str = "\n |\n |    < loop carried > \n |";

fn busy_resources<'a>(found: &'a Bottlenecks, block: &'a Block<'_>) -> impl Iterator<Item = (&'a str, u64)> {
    let all = block.processor.machine.resources.iter().zip(&found.by_resource);
    all.filter(|(_, cycles)| **cycles > 0).map(|(resource, &cycles)| (&*resource.name, cycles))
}

pub(super) fn print(found: &Bottlenecks, block: &Block<'_>, run: &Run, page: &mut Page) {
    if !found.has_stalled || found.any == 0 {
        page.add("\n\nNo resource or data dependency bottlenecks discovered.\n");
        return;
    }
    let share =
        |cycles: u64| format!("[ {}% ]", Rounded(cycles as f64 * 100.0 / run.record.cycles as f64, 2));
    page.add("\n\nCycles with backend pressure increase ").add(&share(found.any));
    page.add("\nThroughput Bottlenecks: \n  Resource Pressure       ").add(&share(found.resources));
    for (name, cycles) in busy_resources(found, block) {
        page.add("\n  - ").add(name).add("  ").add(&share(cycles));
    }
    page.add("\n  Data Dependencies:      ").add(&share(found.data));
    page.add("\n  - Register Dependencies ").add(&share(found.registers));
    page.add("\n  - Memory Dependencies   ").add(&share(found.memory)).add("\n");
    if !found.critical_path.is_empty() {
        print_sequence(&found.critical_path, block, run, page);
    }
}

/// Lists the block once, with the path's ends outside it where the path is carried round the loop.
fn print_sequence(path: &[Edge], block: &Block<'_>, run: &Run, page: &mut Page) {
    let length = block.lines.len();
    let list = |page: &mut Page, margin: &str, indices: std::ops::Range<usize>| {
        for index in indices {
            page.add(margin).show(index).add(".").at(INSTRUCTION_COLUMN).add(&block.lines[index].text);
        }
    };
    page.add("\nCritical sequence based on the simulation:\n\n");
    page.at(INSTRUCTION_COLUMN).add("Instruction").at(CAUSE_COLUMN).add("Dependency Information");
    let first = path[0].from % length;
    let enters_from_before = first >= path[0].to % length;
    list(page, "\n        ", 0..if enters_from_before { 0 } else { first });
    list(page, "\n +----< ", first..first + 1);
    page.add(if enters_from_before { LOOP_CARRIED } else { "" });

    let mut next = if enters_from_before { 0 } else { first + 1 };
    for edge in path {
        let to = edge.to % length;
        let stop = if next > to { length } else { to };
        list(page, "\n |      ", next..stop);
        page.add(if next > to { LOOP_CARRIED } else { "" });
        list(page, "\n +----> ", to..to + 1);
        page.at(CAUSE_COLUMN);
        match edge.cause {
            Cause::Register(register) => {
                page.add("## REGISTER dependency:  ").add(&block.style.register(register))
            }
            Cause::Memory => page.add("## MEMORY dependency."),
            Cause::Resource(bit) => {
                let name = &block.processor.machine.resources[block.processor.layout.resource_at(bit)].name;
                let probability = edge.count * 100 / u64::from(run.options.iterations);
                page.show(format_args!("## RESOURCE interference:  {name} [ probability: {probability}% ]"))
            }
        };
        next = stop.max(next) + 1;
    }
    list(page, "\n        ", next..length);
    page.add("\n");
}

pub(super) fn json(found: &Bottlenecks, block: &Block<'_>, run: &Run) -> Json {
    if !found.has_stalled || found.any == 0 {
        return object! { "PressureIncreaseCycles" => 0u32 };
    }
    let edges = found.critical_path.iter().map(|edge| {
        let kind: u32 = match edge.cause {
            Cause::Register(_) => 1,
            Cause::Memory => 2,
            Cause::Resource(_) => 3,
        };
        object! { "FromID" => edge.from, "ToID" => edge.to, "Type" => kind, "ResourceOrRegID" => edge.code }
    });
    object! {
        "PressureIncreaseCycles" => found.any,
        "ResourcePressureCycles" => found.resources,
        "DataDependencyCycles" => found.data,
        "RegisterDependencyCycles" => found.registers,
        "MemoryDependencyCycles" => found.memory,
        "TotalCycles" => run.record.cycles,
        "DependencyEdge" => Json::from_iter(edges),
        "ResourcePressure" => Json::from_iter(busy_resources(found, block).map(|(name, cycles)| object! { name => cycles })),
    }
}
