//! The statistics of dispatch, the schedulers, retirement and the register files.

use super::Json;
use super::page::{Page, Rounded, percent};
use crate::model::Processor;
use crate::pipeline::{Histogram, Record, Stall};

/// No x86 model has a hazard of the last kind.
const STALLS: [(&str, &str, Option<Stall>); 7] = [
    ("RAT", "Register unavailable", Some(Stall::Registers)),
    ("RCU", "Retire tokens unavailable", Some(Stall::ReorderBuffer)),
    ("SCHEDQ", "Scheduler full", Some(Stall::Scheduler)),
    ("LQ", "Load queue full", Some(Stall::LoadQueue)),
    ("SQ", "Store queue full", Some(Stall::StoreQueue)),
    ("GROUP", "Static restrictions on the dispatch group", Some(Stall::Group)),
    ("USH", "Uncategorised Structural Hazard", None),
];

fn stall_count(record: &Record, stall: Option<Stall>) -> u64 {
    stall.map_or(0, |stall| record.stalls[stall as usize])
}

/// Each number that was seen, with its cycles and their share of the run.
fn bars<'a>(histogram: &'a Histogram, record: &'a Record) -> impl Iterator<Item = (usize, u64, f64)> + 'a {
    let seen = histogram.cycles.iter().enumerate().filter(|(_, cycles)| **cycles > 0);
    seen.map(|(number, &cycles)| (number, cycles, percent(cycles, record.cycles)))
}

pub(super) fn print_dispatch(record: &Record, _: &Processor, page: &mut Page) {
    page.add("\n\nDynamic Dispatch Stall Cycles:\n");
    for (code, meaning, stall) in STALLS {
        let count = stall_count(record, stall);
        page.add(code).at(8).add("- ").add(meaning).add(":").at(53).show(count);
        if count > 0 {
            page.show(format_args!("  ({}%)", Rounded(percent(count, record.cycles), 1)));
        }
        page.add("\n");
    }
    page.add("\n\nDispatch Logic - number of cycles where we saw N micro opcodes dispatched:\n");
    page.add("[# dispatched], [# cycles]\n");
    for (number, cycles, share) in bars(&record.dispatched, record) {
        page.show(format_args!(" {number},              {cycles}  ({}%)\n", Rounded(share, 1)));
    }
}

pub(super) fn dispatch_json(record: &Record) -> Json {
    Json::object(STALLS.map(|(code, _, stall)| (code, stall_count(record, stall).into())))
}

pub(super) fn print_scheduler(record: &Record, processor: &Processor, page: &mut Page) {
    page.add(
        "\n\nSchedulers - number of cycles where we saw N micro opcodes issued:\n[# issued], [# cycles]\n",
    );
    for (number, cycles, share) in bars(&record.issued, record) {
        page.show(format_args!(" {number},          {cycles}  ({share:.1}%)\n"));
    }
    page.add("\nScheduler's queue usage:\n");
    if record.buffers.iter().all(|buffer| buffer.most == 0) {
        page.add("No scheduler resources used.\n");
        return;
    }
    page.add("[1] Resource name.\n[2] Average number of used buffer entries.\n");
    page.add("[3] Maximum number of used buffer entries.\n[4] Total number of buffer entries.\n\n");
    page.add(" [1]            [2]        [3]        [4]\n");
    for (resource, buffer) in processor.machine.resources.iter().zip(&record.buffers) {
        if let Some(size) = resource.buffer {
            let average = (buffer.sum as f64 / record.cycles as f64 * 10.0 + 0.5) as u64 / 10;
            page.add(&resource.name)
                .at(17)
                .show(average)
                .at(28)
                .show(buffer.most)
                .at(39)
                .show(size)
                .add("\n");
        }
    }
}

pub(super) fn print_retire(record: &Record, processor: &Processor, page: &mut Page) {
    page.add("\n\nRetire Control Unit - number of cycles where we saw N instructions retired:\n[# retired], [# cycles]\n");
    for (number, cycles, share) in bars(&record.retired, record) {
        let gap = if number < 10 { "           " } else { "          " };
        page.show(format_args!(" {number},{gap}{cycles}  ({share:.1}%)\n"));
    }
    let (size, usage) = (processor.machine.reorder_buffer, record.reorder_buffer);
    // Where the count has wrapped below zero, LLVM's 32-bit sum wraps back.
    let sum = if usage.most > u32::MAX / 2 { usage.sum & u64::from(u32::MAX) } else { usage.sum };
    page.add("\nTotal ROB Entries:                ").show(size);
    for (label, entries) in [
        ("Max Used ROB Entries:", u64::from(usage.most)),
        ("Average Used ROB Entries per cy:", sum / record.cycles),
    ] {
        page.add("\n")
            .add(label)
            .at(34)
            .show(format_args!("{entries}  ( {}% )", Rounded(percent(entries, size.into()), 1)));
    }
    page.add("\n");
}

pub(super) fn print_register_files(record: &Record, processor: &Processor, page: &mut Page) {
    let all = record.register_files[0];
    page.add("\n\nRegister File statistics:\nTotal number of mappings created:    ").show(all.mappings);
    page.add("\nMax number of mappings used:         ").show(all.most_in_use).add("\n");
    for (number, file) in (1..).zip(&processor.machine.register_files) {
        let usage = record.register_files[number];
        page.show(format_args!("\n*  Register File #{number} -- {}:", file.name));
        page.add("\n   Number of physical registers:     ").show(file.size);
        page.add("\n   Total number of mappings created: ").show(usage.mappings);
        page.add("\n   Max number of mappings used:      ").show(usage.most_in_use).add("\n");
        if usage.removable_moves > 0 {
            let with_share =
                |moves| format!("{moves}  ({}%)", Rounded(percent(moves, usage.removable_moves), 1));
            page.add("   Number of optimizable moves:      ").show(usage.removable_moves);
            page.add("\n   Number of moves eliminated:       ").show(with_share(usage.removed_moves));
            page.add("\n   Number of zero moves:             ").show(with_share(usage.zero_moves));
            page.add("\n   Max moves eliminated per cycle:   ").show(usage.most_moves_in_cycle).add("\n");
        }
    }
}
