//! Operands in Intel syntax, where an address is an expression with registers in it.

use backlit_mca_format::{Register, RegisterKind};

use super::expression::{Expression, Seen};
use super::{Argument, Memory, Parser};
use crate::assembly::instruction::Address;
use crate::assembly::{Mistake, Result};
use crate::tables::Form;

/// An expression as a sum.
#[derive(Default)]
struct Sum {
    /// Each with its factor, if one is written.
    registers: Vec<(Register, Option<i64>)>,
    symbolic: Option<Expression>,
    constant: i64,
}

impl Parser<'_, '_> {
    pub(super) fn intel_argument(&mut self, arguments: &mut Vec<Argument>) -> Result<()> {
        let start = self.cursor.position();
        // GCC puts a second pair of brackets around the target of an indirect branch.
        let is_wrapped = self.cursor.eat("[") && self.size().is_some();
        self.cursor.rewind(if is_wrapped { start + 1 } else { start });
        self.cursor.advance(0);

        let (size, is_broadcast) = self.size().unwrap_or((0, false));
        self.keyword_before_operand("short");
        let segment = self.segment()?;
        let mut seen = Seen::default();
        let expression = self.expression(&mut seen)?;
        if is_wrapped {
            self.cursor.expect("]")?;
        }
        if let (Expression::Register(register), false) = (&expression, seen.brackets) {
            arguments.push(Argument::Register(*register));
            return Ok(());
        }
        let mut sum = Sum::default();
        sum.add(expression, true).ok_or_else(|| self.invalid_address(start))?;
        let is_plain = !seen.brackets && segment.is_none() && sum.registers.is_empty();
        let is_immediate = is_plain && (seen.offset || sum.symbolic.is_none());
        let address = self.address(sum, segment, start)?;
        arguments.push(match is_immediate {
            true => Argument::Immediate(address.displacement),
            false => Argument::Memory(Memory { address, size, is_bare: is_plain && size == 0 }),
        });
        arguments.extend(is_broadcast.then_some(Argument::Broadcast(0)));
        Ok(())
    }

    /// Reads `dword ptr`, or GCC's `dword bcst`, if it is next.
    fn size(&mut self) -> Option<(u8, bool)> {
        let start = self.cursor.position();
        let &(_, size) = Form::SIZE_NAMES.iter().find(|(name, _)| self.cursor.eat_keyword(name))?;
        let is_broadcast = self.cursor.eat_keyword("bcst");
        if is_broadcast || self.cursor.eat_keyword("ptr") {
            return Some((size, is_broadcast));
        }
        self.cursor.rewind(start);
        None
    }

    /// Passes a keyword, unless it is all there is and so a symbol's name.
    pub(super) fn keyword_before_operand(&mut self, keyword: &str) -> bool {
        let start = self.cursor.position();
        let is_keyword = self.cursor.eat_keyword(keyword)
            && !matches!(self.cursor.peek(), None | Some(b',' | b']' | b'+'));
        if !is_keyword {
            self.cursor.rewind(start);
        }
        is_keyword
    }

    /// Passes GCC's `FLAT:`, which names no segment, if it is next.
    pub(super) fn flat(&mut self) {
        let start = self.cursor.position();
        if !(self.cursor.eat_keyword("flat") && self.cursor.eat(":")) {
            self.cursor.rewind(start);
        }
    }

    fn segment(&mut self) -> Result<Option<Register>> {
        self.flat();
        let start = self.cursor.position();
        self.cursor.eat("%");
        let segment =
            self.register_name()?.filter(|found| found.kind == RegisterKind::Segment && self.cursor.eat(":"));
        if segment.is_none() {
            self.cursor.rewind(start);
        }
        Ok(segment)
    }

    fn address(&self, sum: Sum, segment: Option<Register>, start: usize) -> Result<Address> {
        let only_indexes = |register: Register| register.is_vector() || register.number == Register::NO_INDEX;
        let (base, index, factor) = match sum.registers[..] {
            [] => (None, None, None),
            [(base, None)] if !only_indexes(base) => (Some(base), None, None),
            [(index, factor)] => (None, Some(index), factor),
            [(index, None), (base, None)]
                if only_indexes(index) || base.number == Register::STACK_POINTER && base.is_general() =>
            {
                (Some(base), Some(index), None)
            }
            [(base, None), (index, factor)] | [(index, factor), (base, None)] => {
                (Some(base), Some(index), factor)
            }
            _ => return Err(self.invalid_address(start)),
        };
        let displacement = match (sum.symbolic, Expression::Number(sum.constant)) {
            (None, constant) => constant,
            (Some(symbolic), Expression::Number(0)) => symbolic,
            (Some(symbolic), constant) => Expression::Binary(symbolic.into(), "+", constant.into()),
        };
        let scale = self.scale(factor.or(Some(1)), start)?;
        let address = Address { segment, base, index, scale, displacement: displacement.number() };
        self.check_address(&address, start)?;
        Ok(address)
    }

    fn invalid_address(&self, start: usize) -> Mistake {
        Mistake::new(
            self.cursor.since(start),
            "an address is a sum of a base, a scaled index and a displacement",
        )
    }
}

impl Sum {
    /// Adds or subtracts an expression, unless it misuses a register.
    fn add(&mut self, expression: Expression, is_positive: bool) -> Option<()> {
        if let Some(value) = expression.value() {
            self.constant =
                self.constant.wrapping_add(if is_positive { value } else { value.wrapping_neg() });
            return Some(());
        }
        match expression {
            Expression::Register(register) if is_positive => self.registers.push((register, None)),
            Expression::Binary(left, operator @ ("+" | "-"), right) => {
                self.add(*left, is_positive)?;
                self.add(*right, is_positive == (operator == "+"))?;
            }
            Expression::Binary(left, "*", right) if is_positive => match (*left, *right) {
                (Expression::Register(index), factor) | (factor, Expression::Register(index)) => {
                    self.registers.push((index, Some(factor.value()?)));
                }
                _ => return None,
            },
            // In `[rax + 1 << 3]` the shift binds less tightly than the sum, and still leaves the register be.
            Expression::Binary(left, operator @ ("<<" | ">>" | "&" | "|" | "^"), right) if is_positive => {
                let mut inner = Self::default();
                inner.add(*left, true).filter(|()| inner.symbolic.is_none())?;
                self.registers.append(&mut inner.registers);
                let constant = Expression::Binary(Expression::Number(inner.constant).into(), operator, right);
                self.add(Expression::Number(constant.value()?), true)?;
            }
            Expression::Symbol(_) => {
                self.symbolic = Some(match (self.symbolic.take(), is_positive) {
                    (None, true) => expression,
                    (None, false) => Expression::Unary("-", expression.into()),
                    (Some(sum), _) => {
                        Expression::Binary(sum.into(), if is_positive { "+" } else { "-" }, expression.into())
                    }
                });
            }
            _ => return None,
        }
        Some(())
    }
}
