//! What the pipeline needs to know of one instruction of the block.

use std::rc::Rc;

use backlit_mca_format::{Idiom, Machine, OperandKind, Register, RegisterKind, Scheme, Trait};

use super::registers::{Cells, Home};
use crate::assembly::{Instruction, Value};
use crate::model::Costs;

#[derive(Clone, Copy)]
pub(crate) struct TaskOptions {
    pub(crate) call_latency: u16,
    /// Whether fences are barriers, and `push` and `pop` leave the stack pointer to the stack engine.
    pub(crate) knows_x86: bool,
}

impl TaskOptions {
    pub(crate) const DEFAULT: Self = Self { call_latency: 100, knows_x86: true };
}

pub(crate) struct Task {
    pub(crate) costs: Rc<Costs>,
    pub(crate) uops: u32,
    pub(super) latency: u32,
    pub(super) loads: bool,
    pub(super) stores: bool,
    pub(crate) is_load_barrier: bool,
    pub(crate) is_store_barrier: bool,
    pub(super) is_zero_idiom: bool,
    /// Whether it is a move or a swap that a register file may do by renaming.
    pub(super) is_removable: bool,
    /// Less those that it does not wait for.
    pub(super) reads: Vec<Read>,
    pub(super) writes: Vec<Write>,
}

#[derive(Clone, Copy)]
pub(super) struct Read {
    pub(super) cells: Cells,
    pub(super) home: Home,
    /// How many cycles after issue the value is needed.
    pub(super) advance: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) register: Register,
    pub(super) cells: Cells,
    pub(super) home: Home,
    pub(super) latency: u32,
    /// Whether it zeroes the rest of the widest register that holds it.
    pub(super) clears_rest: bool,
}

impl Task {
    /// `latency` replaces the model's.
    pub(crate) fn new(
        instruction: &Instruction,
        costs: Rc<Costs>,
        latency: Option<u32>,
        machine: &Machine,
        options: TaskOptions,
    ) -> Self {
        let (form, entry) = (instruction.form, &costs.entry);
        let longest = latency.unwrap_or(if form.traits.has(Trait::Call) {
            options.call_latency.into()
        } else {
            entry.latency()
        });
        let named = instruction.values[..form.results.into()].iter().filter_map(Value::register);
        let write = |(index, register): (usize, Register)| Write {
            register,
            cells: Cells::of(register),
            home: Home::of(register, machine),
            latency: latency
                .or(entry.schedule.latencies.get(index).map(|&cycles| cycles.into()))
                .unwrap_or(longest),
            clears_rest: register.kind == RegisterKind::Gpr32
                || register.is_vector() && form.encoding.scheme != Scheme::Legacy,
        };
        let mut writes: Vec<_> = named.chain(form.writes.iter().copied()).enumerate().map(write).collect();

        let mnemonic = if options.knows_x86 { form.templates[1].split('\t').next() } else { None };
        let is_stack_pointer = |write: &Write| {
            write.register.kind > RegisterKind::Gpr16
                && write.register.is_general()
                && write.register.number == Register::STACK_POINTER
        };
        if let (Some("push" | "pop"), Some(at)) = (mnemonic, writes.iter().position(is_stack_pointer)) {
            writes.remove(at);
        }
        let reads = reads(instruction, &costs, machine);
        Self {
            uops: entry.schedule.uops.into(),
            latency: longest,
            loads: entry.may_load,
            stores: entry.may_store,
            is_load_barrier: matches!(mnemonic, Some("lfence" | "mfence")),
            is_store_barrier: matches!(mnemonic, Some("sfence" | "mfence")),
            is_zero_idiom: entry.schedule.idiom == Idiom::Zero,
            is_removable: entry.schedule.removable_move
                && reads.len() == writes.len()
                && matches!(writes.len(), 1 | 2),
            reads,
            writes,
            costs,
        }
    }

    pub(super) fn uses_memory(&self) -> bool {
        self.loads || self.stores
    }
}

fn reads(instruction: &Instruction, costs: &Costs, machine: &Machine) -> Vec<Read> {
    let (form, schedule) = (instruction.form, &costs.entry.schedule);
    // LLVM's operands, in which an address takes several places.
    let mut sources = Vec::new();
    for (operand, value) in form.operands.iter().zip(&instruction.values).skip(form.results.into()) {
        match (value, operand.kind) {
            (Value::Address(address), _) if operand.is_memory() => {
                sources.extend([address.base, None, address.index, None, address.segment])
            }
            (Value::Address(address), OperandKind::StringDestination) => sources.push(address.base),
            (Value::Address(address), _) => sources.extend([address.base, address.segment]),
            _ => sources.push(value.register()),
        }
    }
    if schedule.idiom != Idiom::None {
        sources.fill(None);
    }
    sources.extend(form.reads.iter().copied().map(Some));
    let read = |(index, source): (usize, Option<Register>)| {
        let advance = schedule.read_advances.iter().find(|(source, _)| usize::from(*source) == index);
        Some(Read {
            cells: Cells::of(source?),
            home: Home::of(source?, machine),
            advance: advance.map_or(0, |&(_, cycles)| cycles.into()),
        })
    };
    sources.into_iter().enumerate().filter_map(read).collect()
}
