//! The slowest chain of register dependencies that goes round a loop.
//!
//! The critical sequence of the bottleneck analysis is where instructions wait most, which need not be why the
//! loop is slow. This follows the data alone, as if the processor had no other limit.

use backlit_mca_format::Register;

use super::Options;
use super::record::Record;
use super::registers::{Producer, Registers};
use super::task::Task;
use crate::model::Processor;

/// The first third lets the slowest chain overtake the others, and the rest is measured.
const ITERATIONS: usize = 36;

pub(crate) struct Recurrence {
    /// For each iteration.
    pub(crate) cycles: f64,
    /// Those that carry the chain from one iteration to the next.
    pub(crate) registers: Vec<Register>,
}

/// When an instruction of the run can start, and the write that it waits for until then.
type Start = (i64, Option<Producer>);

impl Recurrence {
    pub(crate) fn of(tasks: &[Task], processor: &Processor) -> Self {
        let (starts, length) = (starts(tasks, processor), tasks.len());
        let (first, last) = (ITERATIONS / 3, ITERATIONS - 1);
        let growth = |index: usize| starts[last * length + index].0 - starts[first * length + index].0;
        let slowest = (0..length).max_by_key(|&index| growth(index)).unwrap_or(0);

        let (mut at, mut registers) = (last * length + slowest, Vec::new());
        while let Some(Producer { instruction, write }) = starts[at].1.filter(|_| at / length > first) {
            let from = instruction as usize;
            let register = tasks[from % length].writes[write as usize].register;
            // The last iterations may only lead away from the chain.
            if from / length < at / length && at / length <= 2 * first && !registers.contains(&register) {
                registers.push(register);
            }
            at = from;
        }
        Self { cycles: growth(slowest) as f64 / (last - first) as f64, registers }
    }
}

fn starts(tasks: &[Task], processor: &Processor) -> Vec<Start> {
    let mut registers = Registers::new(&processor.machine, 0);
    let mut record = Record::new(tasks, &processor.machine, Options::of(processor));
    let (mut starts, mut producers) = (Vec::<Start>::new(), Vec::new());
    for (instruction, task) in (0..).zip(tasks.iter().cycle().take(ITERATIONS * tasks.len())) {
        let after = |producer: Producer, advance: i64| {
            let from = producer.instruction as usize;
            let latency = tasks[from % tasks.len()].writes[producer.write as usize].latency;
            (starts[from].0 + i64::from(latency) - advance, Some(producer))
        };
        let mut start = (0, None);
        registers.start_cycle();
        if !(task.is_removable && registers.remove_move(task, &mut record)) {
            for read in &task.reads {
                registers.producers(read, &mut producers);
                start = producers.iter().map(|&producer| after(producer, read.advance)).fold(start, Ord::max);
            }
            for write in &task.writes {
                let advance = i64::from(write.latency.saturating_sub(1));
                start = start.max(registers.merged_into(write).map_or(start, |old| after(old, advance)));
            }
            for write in 0..task.writes.len() as u32 {
                registers.write(task, Producer { instruction, write }, &mut record);
            }
        }
        starts.push(start);
    }
    starts
}
