//! Renaming: which write each part of each register comes from, and how many physical registers are taken.

use std::ops::Range;

use backlit_mca_format::{Machine, Register, RegisterKind};

use super::Count;
use super::record::Record;
use super::steady::Description;
use super::task::{Read, Task, Write};

const GENERAL_CELLS: u16 = 5 * 34;
const VECTOR_CELLS: u16 = 3 * 32;
const MASK_CELLS: u16 = 3 * 4;
/// For eight families of up to sixteen registers that have no parts.
const OTHER_CELLS: u16 = 16 * 8;

/// A register as a run of cells. Its own is the last, and those before it belong to its parts: `eax` is
/// `al`, `ah`, `ax` and `eax`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cells {
    first: u16,
    own: u16,
    /// The cell of the widest register that holds this one.
    top: u16,
}

/// Where a register is renamed.
#[derive(Clone, Copy)]
pub(super) struct Home {
    /// The register file, counted from 1. File 0 holds every register.
    pub(super) file: usize,
    cost: u32,
    /// The register that is renamed when this one is written.
    whole: Cells,
    removes_moves: bool,
}

/// One write of one instruction of the run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Producer {
    pub(super) instruction: Count,
    pub(super) write: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    producer: Option<Producer>,
    /// After a removed move, the register that reads go to.
    alias: Option<Cells>,
    is_zero: bool,
}

struct File {
    size: u32,
    used: u32,
    moves_per_cycle: u32,
    moves_this_cycle: u32,
    zero_moves_only: bool,
}

pub(super) struct Registers {
    cells: Vec<Cell>,
    files: Vec<File>,
}

impl Cells {
    pub(super) fn of(Register { kind, number }: Register) -> Self {
        use RegisterKind::*;
        let number = u16::from(number);
        let (base, first, own, top) = match kind {
            Gpr8 | Gpr16 | Gpr32 | Gpr64 => (5 * number, 0, kind as u16, 4),
            Gpr8High => (5 * number, 1, 1, 4),
            Xmm | Ymm | Zmm => (GENERAL_CELLS + 3 * number, 0, kind as u16 - Xmm as u16, 2),
            Mask => (GENERAL_CELLS + VECTOR_CELLS + number / 2 * 3, number % 2, number % 2, 2),
            MaskPair => (GENERAL_CELLS + VECTOR_CELLS + number / 2 * 3, 0, 2, 2),
            _ => (
                GENERAL_CELLS + VECTOR_CELLS + MASK_CELLS + 16 * (kind as u16 - Mmx as u16) + number,
                0,
                0,
                0,
            ),
        };
        Self { first: base + first, own: base + own, top: base + top }
    }

    fn with_parts(self) -> Range<usize> {
        self.first.into()..usize::from(self.own) + 1
    }

    fn with_rest(self) -> Range<usize> {
        self.first.into()..usize::from(self.top) + 1
    }
}

impl Home {
    /// A register is renamed by itself if its family is listed, or else as the least listed one that holds it.
    pub(super) fn of(register: Register, machine: &Machine) -> Self {
        let holds = |family: RegisterKind| match family {
            RegisterKind::Gpr64 => register.is_general(),
            // The models list the registers that VEX can name. The upper sixteen come in only with zmm.
            RegisterKind::Xmm | RegisterKind::Ymm if register.number >= 16 => false,
            RegisterKind::Xmm | RegisterKind::Ymm | RegisterKind::Zmm => {
                register.is_vector() && register.kind <= family
            }
            _ => register.kind == family,
        };
        let listed = (1..)
            .zip(&machine.register_files)
            .flat_map(|(file, pool)| pool.renames.iter().map(move |renaming| (file, renaming)));
        let least =
            listed.filter(|(_, renaming)| holds(renaming.family)).min_by_key(|(_, renaming)| renaming.family);
        least.map_or(
            Self { file: 0, cost: 1, whole: Cells::of(register), removes_moves: false },
            |(file, renaming)| Self {
                file,
                cost: renaming.cost.into(),
                whole: Cells::of(Register::new(renaming.family, register.number)),
                removes_moves: renaming.removes_moves,
            },
        )
    }
}

impl Write {
    /// Whether it merges into the old value of a wider register, and so waits for that.
    pub(super) fn is_partial(&self) -> bool {
        self.home.whole != self.cells && !self.clears_rest
    }
}

impl Registers {
    /// `limit` is the size of file 0.
    pub(super) fn new(machine: &Machine, limit: u32) -> Self {
        let file = |size, moves_per_cycle, zero_moves_only| File {
            size,
            used: 0,
            moves_per_cycle,
            moves_this_cycle: 0,
            zero_moves_only,
        };
        let own = machine
            .register_files
            .iter()
            .map(|pool| file(pool.size.into(), pool.moves_per_cycle.into(), pool.zero_moves_only));
        Self {
            cells: vec![Cell::default(); (GENERAL_CELLS + VECTOR_CELLS + MASK_CELLS + OTHER_CELLS).into()],
            files: [file(limit, 0, false)].into_iter().chain(own).collect(),
        }
    }

    pub(super) fn start_cycle(&mut self) {
        self.files.iter_mut().for_each(|file| file.moves_this_cycle = 0);
    }

    /// A file that is too small for an instruction takes it when it is empty.
    pub(super) fn have_room(&self, task: &Task) -> bool {
        self.files.iter().enumerate().filter(|(_, file)| file.size > 0).all(|(index, file)| {
            let needed: u32 = task
                .writes
                .iter()
                .filter(|write| index == 0 || write.home.file == index)
                .map(|write| write.home.cost)
                .sum();
            needed == 0 || file.used + needed.min(file.size) <= file.size
        })
    }

    /// Puts the writes that a read sees into `found`, the oldest first.
    pub(super) fn producers(&self, read: &Read, found: &mut Vec<Producer>) {
        found.clear();
        let cells = self.cells[usize::from(read.cells.own)].alias.unwrap_or(read.cells);
        for producer in self.cells[cells.with_parts()].iter().filter_map(|cell| cell.producer) {
            if found.last() != Some(&producer) {
                found.push(producer);
            }
        }
        if found.len() > 1 {
            found.sort_unstable();
            found.dedup();
        }
    }

    /// The write that a partial write merges into.
    pub(super) fn merged_into(&self, write: &Write) -> Option<Producer> {
        self.cells[usize::from(write.home.whole.own)].producer.filter(|_| write.is_partial())
    }

    /// Does a move or a swap by renaming, if the register file can.
    pub(super) fn remove_move(&mut self, task: &Task, record: &mut Record) -> bool {
        let (index, count) = (task.writes[0].home.file, task.writes.len() as u32);
        let pairs = || task.reads.iter().zip(task.writes.iter().rev());
        let file = &mut self.files[index];
        let is_possible = |(read, write): (&Read, &Write)| {
            [read.home.file, write.home.file] == [index; 2]
                && write.home.removes_moves
                && !write.is_partial()
                && (!file.zero_moves_only || self.cells[usize::from(read.cells.own)].is_zero)
        };
        let usage = &mut record.register_files[index];
        usage.removable_moves += u64::from(count);
        if file.moves_per_cycle > 0 && file.moves_this_cycle + count > file.moves_per_cycle
            || !pairs().all(is_possible)
        {
            return false;
        }
        file.moves_this_cycle += count;
        usage.removed_moves += u64::from(count);
        usage.most_moves_in_cycle = usage.most_moves_in_cycle.max(file.moves_this_cycle);

        let mut are_zero = [false; 2];
        for ((read, write), is_zero) in pairs().zip(&mut are_zero) {
            *is_zero = self.cells[usize::from(read.cells.own)].is_zero;
            let source = self.cells[usize::from(read.home.whole.own)].alias.unwrap_or(read.home.whole);
            self.cells[write.home.whole.with_parts()].iter_mut().for_each(|cell| cell.alias = Some(source));
        }
        for (write, &is_zero) in task.writes.iter().zip(are_zero[..count as usize].iter().rev()) {
            usage.zero_moves += u64::from(is_zero);
            let cells =
                if write.clears_rest { write.home.whole.with_rest() } else { write.cells.with_parts() };
            self.cells[cells].iter_mut().for_each(|cell| cell.is_zero = is_zero);
        }
        true
    }

    pub(super) fn write(&mut self, task: &Task, producer: Producer, record: &mut Record) {
        let write = &task.writes[producer.write as usize];
        let whole = write.home.whole;
        // Of two writes to one register by one instruction, readers wait for the slower.
        let is_overtaken = self.cells[usize::from(whole.own)].producer.is_some_and(|other| {
            other.instruction == producer.instruction
                && task.writes[other.write as usize].latency > write.latency
        });
        let written = if write.clears_rest && !is_overtaken { whole.with_rest() } else { whole.with_parts() };
        if !is_overtaken {
            for cell in &mut self.cells[written.clone()] {
                (cell.producer, cell.alias) = (Some(producer), None);
            }
        }
        for cell in &mut self.cells[if write.clears_rest { written } else { write.cells.with_parts() }] {
            cell.is_zero = task.is_zero_idiom;
        }
        if !task.is_zero_idiom && !write.is_partial() {
            for index in files_of(write) {
                let (file, usage) = (&mut self.files[index], &mut record.register_files[index]);
                file.used += write.home.cost;
                usage.mappings += u64::from(write.home.cost);
                usage.most_in_use = usage.most_in_use.max(file.used);
            }
        }
    }

    /// Frees what [`Self::write`] took.
    pub(super) fn retire(&mut self, task: &Task) {
        for write in task.writes.iter().filter(|write| !task.is_zero_idiom && !write.is_partial()) {
            files_of(write).for_each(|index| self.files[index].used -= write.home.cost);
        }
    }

    /// Instructions before `oldest` no longer matter.
    pub(super) fn describe(&self, description: &mut Description, oldest: Count) {
        for cell in &self.cells {
            let producer = cell.producer.filter(|producer| producer.instruction >= oldest);
            description.number(
                producer.map_or(0, |producer| {
                    (1 + producer.instruction - oldest) << 8 | u64::from(producer.write)
                }),
            );
            description
                .number(cell.alias.map_or(0, |alias| 2 + 2 * u64::from(alias.own)) + u64::from(cell.is_zero));
        }
        self.files.iter().for_each(|file| description.number(file.used));
    }
}

fn files_of(write: &Write) -> impl Iterator<Item = usize> {
    [0].into_iter().chain((write.home.file > 0).then_some(write.home.file))
}
