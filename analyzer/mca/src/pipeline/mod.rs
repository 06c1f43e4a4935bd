//! Runs a block of instructions as a loop, cycle by cycle, with the results that llvm-mca gets.
//!
//! `ports`, `registers` and `memory` hold the hardware's state. `out_of_order` and `in_order` move
//! instructions through them and write to a `Record`, which is all that the views see. Times are absolute
//! cycles, so nothing counts down while it waits.

mod blame;
mod critical_path;
mod in_order;
mod memory;
mod out_of_order;
mod ports;
mod record;
mod registers;
mod steady;
mod task;
mod window;

use backlit_tool::{Cancel, Error};

pub(crate) use blame::Bottlenecks;
pub(crate) use critical_path::{Cause, Edge};
pub(crate) use record::{Histogram, Record, Stall, Times};
pub(crate) use task::{Task, TaskOptions};

use crate::model::Processor;

/// A cycle, or an instruction's place in the whole run.
type Count = u64;

/// Here a size of 0 means no limit.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub(crate) iterations: u32,
    pub(crate) dispatch_width: u32,
    pub(crate) register_file_size: u32,
    pub(crate) load_queue: u32,
    pub(crate) store_queue: u32,
    pub(crate) may_alias: bool,
    /// With a size of 0 there is no queue before dispatch.
    pub(crate) micro_op_queue: u32,
    pub(crate) decoder_throughput: u32,
    /// How many iterations the timeline follows.
    pub(crate) timeline_iterations: u32,
    pub(crate) finds_bottlenecks: bool,
}

pub(crate) fn simulate(
    tasks: &[Task],
    processor: &Processor,
    options: Options,
    cancel: &Cancel,
) -> Result<(Record, Option<Bottlenecks>), Error> {
    if processor.is_in_order() {
        return Ok((in_order::simulate(tasks, processor, options, cancel)?, None));
    }
    out_of_order::simulate(tasks, processor, options, cancel)
}
