//! The summary: cycles, rates, and the block's throughput if nothing depended on anything.

use super::page::{Page, Rounded};
use super::{Block, Json, Run, object};

pub(super) struct Summary {
    iterations: u32,
    instructions: u64,
    cycles: u64,
    uops: u64,
    dispatch_width: u32,
    block_throughput: f64,
}

impl Summary {
    pub(super) fn of(block: &Block<'_>, Run { options, record, .. }: &Run) -> Self {
        let resources = &block.processor.machine.resources;
        let (mut uops, mut busy) = (0, vec![0; resources.len()]);
        // LLVM counts the instructions that it sees retire in the first iteration.
        for (task, _) in block.tasks.iter().zip(&record.timeline).filter(|(_, times)| times.retired.is_some())
        {
            uops += u64::from(task.uops);
            task.costs
                .demand
                .claims
                .iter()
                .for_each(|claim| busy[usize::from(claim.resource)] += u64::from(claim.cycles));
        }
        let limits =
            busy.iter().zip(resources).map(|(&cycles, resource)| cycles as f64 / f64::from(resource.units));
        Self {
            iterations: options.iterations,
            instructions: block.tasks.len() as u64 * u64::from(options.iterations),
            cycles: record.cycles,
            uops: uops * u64::from(options.iterations),
            dispatch_width: options.dispatch_width,
            block_throughput: limits.fold(uops as f64 / f64::from(options.dispatch_width), f64::max),
        }
    }

    fn per_cycle(&self, count: u64) -> f64 {
        count as f64 / self.cycles as f64
    }

    pub(super) fn print(&self, page: &mut Page) {
        page.add("Iterations:        ").show(self.iterations);
        page.add("\nInstructions:      ").show(self.instructions);
        page.add("\nTotal Cycles:      ").show(self.cycles);
        page.add("\nTotal uOps:        ").show(self.uops);
        page.add("\n\nDispatch Width:    ").show(self.dispatch_width);
        page.add("\nuOps Per Cycle:    ").show(Rounded(self.per_cycle(self.uops), 2));
        page.add("\nIPC:               ").show(Rounded(self.per_cycle(self.instructions), 2));
        page.add("\nBlock RThroughput: ").show(Rounded(self.block_throughput, 1)).add("\n");
    }

    pub(super) fn json(&self) -> Json {
        object! {
            "Iterations" => self.iterations,
            "Instructions" => self.instructions,
            "TotalCycles" => self.cycles,
            "TotaluOps" => self.uops,
            "DispatchWidth" => self.dispatch_width,
            "uOpsPerCycle" => self.per_cycle(self.uops),
            "IPC" => self.per_cycle(self.instructions),
            "BlockRThroughput" => self.block_throughput,
        }
    }
}
