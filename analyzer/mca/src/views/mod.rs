//! The reports, each as llvm-mca prints it in text and in JSON.

mod bottlenecks;
mod instruction_info;
mod json;
mod page;
mod pressure;
mod statistics;
mod summary;
mod timeline;

pub(crate) use json::{Json, object};
pub(crate) use page::{Page, Rounded};
pub(crate) use pressure::{busy_cycles, resource_names};

use crate::assembly::{Instruction, Style};
use crate::model::Processor;
use crate::pipeline::{Bottlenecks, Options, Record, Task};
use pressure::Pressure;
use summary::Summary;

/// Which views to print.
#[derive(Clone, Copy)]
pub(crate) struct Views {
    pub(crate) summary: bool,
    pub(crate) bottlenecks: bool,
    pub(crate) instruction_info: bool,
    pub(crate) dispatch: bool,
    pub(crate) scheduler: bool,
    pub(crate) retire: bool,
    pub(crate) register_files: bool,
    pub(crate) pressure: bool,
    pub(crate) timeline: bool,
    /// Columns of the instruction info.
    pub(crate) full_info: bool,
    pub(crate) barriers: bool,
    pub(crate) encodings: bool,
    /// The timeline shows the cycles before this one.
    pub(crate) timeline_cycles: u64,
}

/// The code that a report is about.
pub(crate) struct Block<'a> {
    pub(crate) processor: &'a Processor,
    pub(crate) style: Style,
    pub(crate) lines: Vec<Line<'a>>,
    /// One for each line.
    pub(crate) tasks: Vec<Task>,
}

pub(crate) struct Line<'a> {
    pub(crate) instruction: &'a Instruction,
    pub(crate) text: String,
    /// The input from the instruction on.
    pub(crate) source: &'a [u8],
}

/// A simulation of a block. `-instruction-tables` makes none.
pub(crate) struct Run {
    pub(crate) options: Options,
    pub(crate) record: Record,
    pub(crate) bottlenecks: Option<Bottlenecks>,
}

impl Views {
    pub(crate) fn print(self, block: &Block<'_>, run: Option<&Run>, page: &mut Page) {
        let shown = |is_wanted: bool| run.filter(|_| is_wanted);
        if let Some(run) = shown(self.summary) {
            Summary::of(block, run).print(page);
        }
        if let Some(run @ Run { bottlenecks: Some(found), .. }) = run {
            bottlenecks::print(found, block, run, page);
        }
        if self.instruction_info {
            instruction_info::print(block, self, page);
        }
        let statistics = [
            (self.dispatch, statistics::print_dispatch as fn(&Record, &Processor, &mut Page)),
            (self.scheduler, statistics::print_scheduler),
            (self.retire, statistics::print_retire),
            (self.register_files, statistics::print_register_files),
        ];
        for (is_wanted, print) in statistics {
            if let Some(run) = shown(is_wanted) {
                print(&run.record, block.processor, page);
            }
        }
        if self.pressure {
            Pressure::of(block, run).print(block, page);
        }
        if let Some(run) = shown(self.timeline) {
            timeline::print(&run.record.timeline, self.timeline_cycles, block, page);
        }
    }

    /// As in LLVM, the scheduler, retirement and register-file statistics have no JSON.
    pub(crate) fn json(self, name: &str, block: &Block<'_>, run: Option<&Run>) -> Json {
        let shown = |is_wanted: bool| run.filter(|_| is_wanted);
        let fields = [
            ("Name", Some(name.into())),
            ("Instructions", Some(block.lines.iter().map(|line| &*line.text).collect())),
            ("SummaryView", shown(self.summary).map(|run| Summary::of(block, run).json())),
            (
                "BottleneckAnalysis",
                run.and_then(|run| Some(bottlenecks::json(run.bottlenecks.as_ref()?, block, run))),
            ),
            ("InstructionInfoView", self.instruction_info.then(|| instruction_info::json(block))),
            ("DispatchStatistics", shown(self.dispatch).map(|run| statistics::dispatch_json(&run.record))),
            ("ResourcePressureView", self.pressure.then(|| Pressure::of(block, run).json())),
            (
                "TimelineView",
                shown(self.timeline).map(|run| timeline::json(&run.record.timeline, self.timeline_cycles)),
            ),
        ];
        Json::object(fields.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }
}
