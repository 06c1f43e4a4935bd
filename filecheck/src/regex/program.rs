//! An expression as a list of instructions, for the general matchers.

use std::ops::Range;

use super::byte_set::{ByteSet, Look};
use super::syntax::{Node, Tree};
use super::{MOST_INSTRUCTIONS, Stop};

/// Unless it says otherwise, an instruction goes on to the next. A match ends past the last.
#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Consume(ByteSet),
    Look(Look),
    Jump(usize),
    /// Goes both ways, and prefers the first.
    Fork(usize, usize),
    /// Notes the position: the start of group `n` in slot `2n`, and its end in the next.
    Save(usize),
    BackReference(usize),
}

/// What to do with groups and back-references.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Keep them, for a matcher that backtracks.
    Exact,
    /// Drop groups, and let a back-reference match whatever its group could. This is an automaton.
    Regular,
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub(super) instructions: Vec<Instruction>,
    /// The places that divide the expression into parts, each of which takes all that it can, from
    /// left to right. LLVM looks through groups here: in `(a?(ab)?)b?` the `a?` comes first.
    pub(super) cuts: Vec<usize>,
    /// The cuts around each group that lies in no choice or loop, by its number. Group 0 is the whole.
    pub(super) groups: Vec<Range<usize>>,
}

impl Program {
    pub(super) fn new(tree: &Tree, form: Form, ignore_case: bool) -> Result<Self, Stop> {
        let program = Self { instructions: Vec::new(), cuts: vec![0], groups: vec![0..0; tree.groups + 1] };
        let mut compiler =
            Compiler { program, form, ignore_case, bodies: [None; 10], enclosed: 0, visits: 0 };
        compiler.group(0, &tree.root)?;
        Ok(compiler.program)
    }
}

struct Compiler<'a> {
    program: Program,
    form: Form,
    ignore_case: bool,
    bodies: [Option<&'a Node>; 10],
    /// How many choices and loops are open.
    enclosed: usize,
    visits: usize,
}

impl<'a> Compiler<'a> {
    fn node(&mut self, node: &'a Node) -> Result<(), Stop> {
        // Empty groups emit nothing, yet nested counts multiply them all the same.
        self.visits += 1;
        if self.visits.max(self.here()) > MOST_INSTRUCTIONS {
            return Err(Stop::TooLarge);
        }
        match node {
            Node::Byte(byte) => self.emit(Instruction::Consume(ByteSet::of(*byte, self.ignore_case))),
            Node::Set(set) => self.emit(Instruction::Consume(*set)),
            Node::Look(look) => self.emit(Instruction::Look(*look)),
            Node::Sequence(items) => items.iter().try_for_each(|item| self.node(item))?,
            Node::Group(number, body) => self.group(*number, body)?,
            Node::BackReference(number) => match (self.form, self.bodies[*number]) {
                (Form::Exact, _) => self.emit(Instruction::BackReference(*number)),
                (Form::Regular, Some(body)) => self.part(|this| this.node(body))?,
                // The group vanished in `{0}`, so nothing matches.
                (Form::Regular, None) => self.emit(Instruction::Consume(ByteSet::default())),
            },
            Node::Choice(branches) => self.part(|this| this.choice(branches))?,
            Node::Repeat { operand, min: 0, max } => self.optional(|this| this.repeat(operand, 1, *max))?,
            Node::Repeat { operand, min, max } => self.repeat(operand, *min, *max)?,
        }
        Ok(())
    }

    fn group(&mut self, number: usize, body: &'a Node) -> Result<(), Stop> {
        let first = self.cut();
        self.save(2 * number);
        self.node(body)?;
        self.save(2 * number + 1);
        if self.enclosed == 0 {
            self.program.groups[number] = first..self.cut();
        }
        if let Some(slot) = self.bodies.get_mut(number) {
            *slot = Some(body);
        }
        Ok(())
    }

    fn choice(&mut self, branches: &'a [Node]) -> Result<(), Stop> {
        let mut exits = Vec::with_capacity(branches.len());
        for (index, branch) in branches.iter().enumerate() {
            if index + 1 == branches.len() {
                self.node(branch)?;
                break;
            }
            let fork = self.reserve();
            self.node(branch)?;
            exits.push(self.reserve());
            self.program.instructions[fork] = Instruction::Fork(fork + 1, self.here());
        }
        for exit in exits {
            self.program.instructions[exit] = Instruction::Jump(self.here());
        }
        Ok(())
    }

    /// Spells `x{2,4}` as `x x? x? x`, and `x{2,}` as `x x+`. LLVM's captures depend on that order.
    fn repeat(&mut self, operand: &'a Node, min: u32, max: Option<u32>) -> Result<(), Stop> {
        (1..min).try_for_each(|_| self.node(operand))?;
        let Some(max) = max else {
            return self.part(|this| {
                let start = this.here();
                this.node(operand)?;
                this.emit(Instruction::Fork(start, this.here() + 1));
                Ok(())
            });
        };
        (min..max).try_for_each(|_| self.optional(|this| this.node(operand)))?;
        self.node(operand)
    }

    fn optional(&mut self, inside: impl FnOnce(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        self.part(|this| {
            let fork = this.reserve();
            inside(this)?;
            this.program.instructions[fork] = Instruction::Fork(fork + 1, this.here());
            Ok(())
        })
    }

    /// Compiles something whose length varies, and which is not cut inside.
    fn part(&mut self, inside: impl FnOnce(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        self.enclosed += 1;
        inside(self)?;
        self.enclosed -= 1;
        self.cut();
        Ok(())
    }

    /// Cuts here, where that is possible, and gives the index of the last cut.
    fn cut(&mut self) -> usize {
        let here = self.here();
        if self.enclosed == 0 && self.program.cuts.last() != Some(&here) {
            self.program.cuts.push(here);
        }
        self.program.cuts.len() - 1
    }

    fn save(&mut self, slot: usize) {
        if self.form == Form::Exact {
            self.emit(Instruction::Save(slot));
        }
    }

    /// Makes room for an instruction whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.emit(Instruction::Jump(0));
        self.here() - 1
    }

    fn emit(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    fn here(&self) -> usize {
        self.program.instructions.len()
    }
}
