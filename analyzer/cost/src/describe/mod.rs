//! Reduces an instruction to what its cost depends on.

mod addresses;
mod calls;
mod operands;

use backlit_cost_format::Op;
use backlit_cost_rules::{Predicate, Query};

use crate::ir::{Form, Function, Instruction, Module, Operand, TypeId, Value};
use crate::platform::Platform;

const FREE: [u32; 4] = [0; 4];
const BASIC: [u32; 4] = [1; 4];
/// It takes room and time, but hides behind other work.
const FREE_THROUGHPUT: [u32; 4] = [0, 1, 1, 1];

/// Address spaces from here up are segments or pointers of another width.
const FIRST_SPECIAL_SPACE: u32 = 256;

pub(crate) struct Describer<'a> {
    pub(crate) module: &'a Module<'a>,
    pub(crate) function: &'a Function<'a>,
    pub(crate) platform: &'a Platform<'a>,
    /// Whether intrinsics go by their types alone.
    pub(crate) by_type: bool,
}

impl Describer<'_> {
    /// For the instruction at this index of the function.
    pub(crate) fn query(&self, at: usize) -> Query {
        let instruction = &self.function.instructions[at];
        let operands = &instruction.operands[..];
        match (&instruction.form, instruction.opcode) {
            (Form::Arithmetic(op), _) => self.arithmetic(*op, operands),
            (Form::Cast, _) => self.cast(instruction),
            (Form::Compare(predicate), opcode) => Query::Compare {
                ty: self.ty(operands[0].ty),
                predicate: Predicate::named(predicate, opcode == "fcmp"),
                with_constant: matches!(operands[1].value, Value::Constant(_)),
            },
            (Form::Shuffle(mask), _) => {
                Query::Shuffle { sources: [0, 1].map(|at| self.operand(operands[at])), mask: mask.clone() }
            }
            (Form::Address(source), _) => self.address(*source, operands),
            (Form::Call(call), _) => self.call(instruction, call),
            (Form::Access { align, .. }, "load") => {
                Query::Load { ty: self.ty(instruction.ty), align: *align }
            }
            (_, "store") => Query::Store {
                value: self.operand(operands[0]),
                indexed: self.has_variable_index(operands[1]),
            },
            (_, "select") => self.select(operands),
            (_, "extractelement") => {
                Query::Extract { vector: self.ty(operands[0].ty), index: self.index(operands[1]) }
            }
            (_, "insertelement") => Query::Insert {
                vector: self.operand(operands[0]),
                value: self.operand(operands[1]),
                index: self.index(operands[2]),
            },
            (_, "alloca") if self.is_static_alloca(at) => Query::Fixed(FREE, "it is part of the stack frame"),
            (_, "phi" | "freeze" | "extractvalue") => Query::Fixed(FREE, "it only names a register"),
            (_, "insertvalue") => Query::Fixed(FREE_THROUGHPUT, "a move at most"),
            (_, "br" | "switch" | "ret") => {
                Query::Fixed(FREE_THROUGHPUT, "a branch, which is taken to be predicted")
            }
            _ => Query::Fixed(BASIC, "the generic cost of an instruction that has no rule of its own"),
        }
    }

    fn arithmetic(&self, op: Op, operands: &[Operand]) -> Query {
        Query::Arithmetic(op, operands.iter().map(|operand| self.operand(*operand)).collect())
    }

    fn cast(&self, instruction: &Instruction<'_>) -> Query {
        let source = instruction.operands[0];
        let (from, to) = (self.ty(source.ty), self.ty(instruction.ty));
        let op = Op::named(instruction.opcode).unwrap_or(Op::Bitcast);
        let is_ordinary =
            |ty| self.module.types.address_space(ty).is_some_and(|space| space < FIRST_SPECIAL_SPACE);
        if op == Op::AddressSpaceCast && is_ordinary(source.ty) && is_ordinary(instruction.ty) {
            return Query::Fixed(FREE, "both address spaces are the same memory");
        }
        let of_load = self.function.definition(source.value).is_some_and(|source| source.opcode == "load");
        Query::Cast { op, from, to, of_load }
    }

    /// A choice between booleans with a constant on the right side is plain logic.
    fn select(&self, operands: &[Operand]) -> Query {
        let (condition, a, b) = (operands[0], operands[1], operands[2]);
        match (self.module.number(a), self.module.number(b)) {
            (Some(-1), _) if condition.ty == a.ty => self.arithmetic(Op::Or, &[condition, b]),
            (_, Some(0)) if condition.ty == a.ty => self.arithmetic(Op::And, &[condition, a]),
            _ => Query::Select { ty: self.ty(a.ty), by_vector: condition.ty != TypeId::BOOL },
        }
    }

    /// An index of an element, which is unsigned. LLVM takes the greatest to mean unknown.
    fn index(&self, operand: Operand) -> Option<u32> {
        let unused = 128u32.saturating_sub(self.ty(operand.ty).element.bits());
        u32::try_from((self.module.number(operand)? as u128) << unused >> unused)
            .ok()
            .filter(|index| *index != u32::MAX)
    }

    fn is_static_alloca(&self, at: usize) -> bool {
        let alloca = &self.function.instructions[at];
        at < self.function.entry_length
            && self.module.number(alloca.operands[0]).is_some()
            && !alloca.flags.has("inalloca")
    }
}
