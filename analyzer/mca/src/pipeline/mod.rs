//! Runs a block of instructions as a loop, cycle by cycle, with the results that llvm-mca gets.
//!
//! `ports`, `registers` and `memory` hold the hardware's state. `out_of_order` and `in_order` move
//! instructions through them and write to a `Record`, which is all that the views see. Times are absolute
//! cycles, so nothing counts down while it waits, and the cycles in which nothing can move are passed over.

mod blame;
mod critical_path;
mod in_order;
mod memory;
mod out_of_order;
mod ports;
mod record;
mod recurrence;
mod registers;
mod steady;
mod task;
mod window;

use backlit_tool::{Cancel, Error};

pub(crate) use blame::Bottlenecks;
pub(crate) use critical_path::{Cause, Edge};
pub(crate) use record::{Histogram, Record, Stall, Times};
pub(crate) use recurrence::Recurrence;
pub(crate) use task::{Task, TaskOptions};

use crate::model::Processor;
use record::Period;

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

impl Options {
    /// The processor's own sizes, for 100 iterations and no extra views.
    pub(crate) fn of(Processor { machine, .. }: &Processor) -> Self {
        let size_of = |queue: Option<u8>| {
            queue.and_then(|queue| machine.resources[usize::from(queue)].buffer).map_or(0, u32::from)
        };
        Self {
            iterations: 100,
            dispatch_width: machine.dispatch_width.into(),
            register_file_size: 0,
            load_queue: size_of(machine.load_queue),
            store_queue: size_of(machine.store_queue),
            may_alias: false,
            micro_op_queue: 0,
            decoder_throughput: 0,
            timeline_iterations: 0,
            finds_bottlenecks: false,
        }
    }
}

/// The cycles that an iteration takes once the pipeline is full.
pub(crate) fn pace(
    tasks: &[Task],
    processor: &Processor,
    options: Options,
    cancel: &Cancel,
) -> Result<f64, Error> {
    /// Enough for most loops to fall into a pattern.
    const INSTRUCTIONS: usize = 20_000;
    let run = |iterations| {
        let options = Options { iterations, timeline_iterations: 0, finds_bottlenecks: false, ..options };
        simulate(tasks, processor, options, cancel).map(|(record, _)| record)
    };
    let iterations = (INSTRUCTIONS / tasks.len()).max(10) as u32;
    let long = run(2 * iterations)?;
    if let Some(Period { cycles, instructions }) = long.period {
        return Ok((cycles * tasks.len() as Count) as f64 / instructions as f64);
    }
    // The difference between two runs leaves out the filling and the draining of the pipeline.
    Ok(long.cycles.saturating_sub(run(iterations)?.cycles) as f64 / f64::from(iterations))
}

pub(crate) fn simulate(
    tasks: &[Task],
    processor: &Processor,
    options: Options,
    cancel: &Cancel,
) -> Result<(Record, Option<Bottlenecks>), Error> {
    if processor.is_in_order() {
        let record = in_order::simulate(tasks, processor, options, cancel)?;
        let bottlenecks = options.finds_bottlenecks.then(|| Bottlenecks::of_stalls(&record));
        return Ok((record, bottlenecks));
    }
    out_of_order::simulate(tasks, processor, options, cancel)
}
