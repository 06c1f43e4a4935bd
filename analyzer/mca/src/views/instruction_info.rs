//! The table of what the model says of each instruction.

use backlit_mca_format::Machine;

use super::page::{Page, Rounded};
use super::{Block, Json, Line, Views, object};
use crate::model::Costs;
use crate::pipeline::Task;

/// A column's meaning and its width.
type Column = (&'static str, usize);

const ALWAYS: [Column; 6] = [
    ("#uOps", 7),
    ("Latency", 7),
    ("RThroughput", 7),
    ("MayLoad", 7),
    ("MayStore", 7),
    ("HasSideEffects (U)", 7),
];
const FULL: [Column; 3] = [
    ("Bypass Latency", 7),
    ("Resources (<Name> | <Name>[<ReleaseAtCycle>] | <Name>[<AcquireAtCycle>,<ReleaseAtCycle])", 43),
    ("LLVM Opcode Name", 27),
];
const BARRIERS: [Column; 2] = [("LoadBarrier", 7), ("StoreBarrier", 7)];
const ENCODINGS: [Column; 1] = [("Encoding Size", 7)];
const ENCODING_WIDTH: usize = 30;

pub(super) fn print(block: &Block<'_>, views: Views, page: &mut Page) {
    if views.full_info {
        print_resources(&block.processor.machine, page);
    }
    let groups: [(bool, &[Column]); 4] = [
        (true, &ALWAYS),
        (views.full_info, &FULL),
        (views.barriers, &BARRIERS),
        (views.encodings, &ENCODINGS),
    ];
    let columns: Vec<&Column> =
        groups.iter().filter(|(is_shown, _)| *is_shown).flat_map(|(_, columns)| *columns).collect();
    page.add("\n\nInstruction Info:\n");
    for (number, (meaning, _)) in (1..).zip(&columns) {
        page.show(format_args!("[{number}]: {meaning}\n"));
    }
    page.add("\n");
    let mut starts = vec![0];
    for (number, (_, width)) in (1..).zip(&columns) {
        starts.push(starts[number - 1] + width);
        page.show(format_args!("[{number}]")).at(starts[number]);
    }
    if views.encodings {
        starts.push(starts[columns.len()] + ENCODING_WIDTH);
        page.add("Encodings:").at(starts[columns.len() + 1]);
    }
    page.add("Instructions:\n");
    for (line, task) in block.lines.iter().zip(&block.tasks) {
        print_row(line, task, &block.processor.machine, views, &starts, page);
    }
}

fn print_row(
    line: &Line<'_>,
    task: &Task,
    machine: &Machine,
    views: Views,
    starts: &[usize],
    page: &mut Page,
) {
    let mut starts = starts.iter().copied();
    let mut next = || starts.next().unwrap_or_default();
    let mark = |is_set: bool, mark| if is_set { mark } else { " " };
    let Costs { entry, usage, reciprocal_throughput, .. } = &*task.costs;
    page.at(next() + 1).show(task.uops);
    page.at(next() + 1).show(task.costs.shown_latency());
    page.at(next()).show(Rounded(*reciprocal_throughput, 2));
    page.at(next() + 1).add(mark(entry.may_load, "*"));
    page.at(next() + 1).add(mark(entry.may_store, "*"));
    page.at(next() + 1).add(mark(entry.has_side_effects, "U"));
    if views.full_info {
        // LLVM lets this wrap when a read advance exceeds the latency.
        let advance = entry.schedule.read_advances.first().map_or(0, |&(_, cycles)| cycles.into());
        page.at(next() + 1).show(task.costs.shown_latency().wrapping_sub_signed(advance));
        page.at(next());
        for (place, usage) in usage.iter().enumerate() {
            page.add(if place > 0 { "," } else { "" })
                .add(&machine.resources[usize::from(usage.resource)].name);
            if usage.cycles > 1 {
                page.show(format_args!("[{}]", usage.cycles));
            }
        }
        page.at(next()).add(line.instruction.form.name);
    }
    if views.barriers {
        page.at(next() + 1).add(mark(task.is_load_barrier, "*"));
        page.at(next() + 1).add(mark(task.is_store_barrier, "*"));
    }
    if views.encodings {
        let bytes = line.instruction.bytes();
        page.at(next() + 1).show(bytes.len()).at(next());
        for byte in bytes {
            page.show(format_args!("{byte:02x} "));
        }
    }
    page.at(next()).add(&line.text);
    if views.full_info {
        page.add("\t").add(&String::from_utf8_lossy(c_comment(line.source)));
    }
    page.add("\n");
}

fn print_resources(machine: &Machine, page: &mut Page) {
    page.add("\n\nResources:\n");
    for (index, resource) in machine.resources.iter().enumerate() {
        page.show(format_args!("[{index}]"))
            .at(6)
            .show(format_args!("- {}:{}", resource.name, resource.units));
        if !resource.members.is_empty() {
            let members: Vec<_> = resource
                .members
                .iter()
                .map(|&member| &*machine.resources[usize::from(member)].name)
                .collect();
            page.at(20).add(&members.join(", "));
        }
        page.add("\n");
    }
}

/// The `/* */` or `//` comment on the first line of `source`, which the full table repeats.
fn c_comment(source: &[u8]) -> &[u8] {
    /// A line may hold any number of statements, and each would search all the rest.
    const FARTHEST: usize = 1024;
    let source = &source[..source.len().min(FARTHEST)];
    let line = &source[..memchr::memchr2(b'\n', b'\r', source).unwrap_or(source.len())];
    let find = |marker: &[u8]| line.windows(2).position(|pair| pair == marker);
    match (find(b"/*"), find(b"*/")) {
        // LLVM takes the end's position for a length.
        (Some(start), Some(end)) => &line[start..line.len().min(start + end)],
        _ => find(b"//").map_or(&[], |start| &line[start..]),
    }
}

pub(super) fn json(block: &Block<'_>) -> Json {
    let rows = block.tasks.iter().enumerate().map(|(index, task)| {
        object! {
            "Instruction" => index,
            "NumMicroOpcodes" => task.uops,
            "Latency" => task.costs.shown_latency(),
            "RThroughput" => task.costs.reciprocal_throughput,
            "mayLoad" => task.costs.entry.may_load,
            "mayStore" => task.costs.entry.may_store,
            "hasUnmodeledSideEffects" => task.costs.entry.has_side_effects,
        }
    });
    object! { "InstructionList" => Json::from_iter(rows) }
}
