//! Expressions: the GNU assembler's, and in the operands of Intel syntax those of MASM.

use std::fmt;

use backlit_mca_format::{Register, Syntax};

use super::{Parser, symbols};
use crate::assembly::instruction::Number;
use crate::assembly::{Mistake, Result};

/// Bounds the depth of every walk over an expression.
const MOST_TERMS: usize = 256;

/// Each binary operator with its precedence. One that starts another comes after it.
const OPERATORS: [(&str, u8); 20] = [
    ("||", 1),
    ("&&", 2),
    ("<<", 6),
    (">>", 6),
    ("==", 3),
    ("!=", 3),
    ("<>", 3),
    ("<=", 3),
    (">=", 3),
    ("<", 3),
    (">", 3),
    ("+", 4),
    ("-", 4),
    ("|", 5),
    ("^", 5),
    ("&", 5),
    ("!", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];
/// Each with its word, its sign and its precedence. Here `>>` keeps the sign.
const INTEL_OPERATORS: [(&str, &str, u8); 10] = [
    ("or", "|", 1),
    ("xor", "^", 2),
    ("and", "&", 3),
    ("shl", "<<", 4),
    ("shr", ">>", 4),
    ("+", "+", INTEL_SUM),
    ("-", "-", INTEL_SUM),
    ("*", "*", 6),
    ("/", "/", 6),
    ("mod", "%", 6),
];
const INTEL_SUM: u8 = 5;

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Number(i64),
    /// As it is printed.
    Symbol(String),
    /// Only in Intel syntax.
    Register(Register),
    Unary(&'static str, Box<Self>),
    Binary(Box<Self>, &'static str, Box<Self>),
}

/// What has been seen while one expression is read.
#[derive(Default)]
pub(super) struct Seen {
    terms: usize,
    pub(super) brackets: bool,
    /// Intel syntax's keyword for a symbol's address.
    pub(super) offset: bool,
}

impl Parser<'_, '_> {
    /// Reads an expression as directives write it, and gives its value if it has one.
    pub(in crate::assembly) fn value(&mut self) -> Result<Option<i64>> {
        self.syntax = Syntax::Att;
        Ok(self.expression(&mut Seen::default())?.value())
    }

    pub(super) fn expression(&mut self, seen: &mut Seen) -> Result<Expression> {
        self.operations(0, seen)
    }

    fn operations(&mut self, above: u8, seen: &mut Seen) -> Result<Expression> {
        let mut left = self.term(seen)?;
        while let Some((operator, precedence)) = self.operator(above) {
            let start = self.cursor.position();
            let right = self.operations(precedence, seen)?;
            if matches!(operator, "/" | "%") && right.value() == Some(0) {
                return Err(Mistake::new(self.cursor.since(start), "division by zero"));
            }
            left = match (operator, left.value(), right.value()) {
                (">>", Some(number), Some(bits)) if self.syntax == Syntax::Intel => {
                    Expression::Number(number.wrapping_shr(bits as u32))
                }
                _ => Expression::Binary(left.into(), operator, right.into()),
            };
        }
        Ok(left)
    }

    fn operator(&mut self, above: u8) -> Option<(&'static str, u8)> {
        match self.cursor.peek()? {
            b',' | b'(' | b')' | b']' => None,
            // `table[rax]` is a sum.
            b'[' if self.syntax == Syntax::Intel => (above < INTEL_SUM).then_some(("+", INTEL_SUM)),
            _ if self.syntax == Syntax::Intel => {
                let mut stronger = INTEL_OPERATORS.into_iter().filter(|&(.., precedence)| precedence > above);
                let next =
                    stronger.find(|(word, sign, _)| self.cursor.eat(sign) || self.cursor.eat_keyword(word));
                next.map(|(_, sign, precedence)| (sign, precedence))
            }
            _ => {
                let next = OPERATORS
                    .iter()
                    .find(|(operator, _)| self.cursor.rest().starts_with(operator.as_bytes()));
                next.copied()
                    .filter(|&(operator, precedence)| precedence > above && self.cursor.eat(operator))
            }
        }
    }

    fn term(&mut self, seen: &mut Seen) -> Result<Expression> {
        let (start, is_intel) = (self.cursor.position(), self.syntax == Syntax::Intel);
        seen.terms += 1;
        if seen.terms > MOST_TERMS {
            return Err(Mistake::new(
                start..start,
                format!("an expression can have {MOST_TERMS} terms at most"),
            ));
        }
        if let Some(operator) = ["-", "+", "~", "!"].into_iter().find(|operator| self.cursor.eat(operator)) {
            return Ok(Expression::Unary(operator, self.term(seen)?.into()));
        }
        if is_intel && self.cursor.eat_keyword("not") {
            return Ok(Expression::Unary("~", self.term(seen)?.into()));
        }
        if is_intel && self.keyword_before_operand("offset") {
            seen.offset = true;
            self.flat();
            return self.term(seen);
        }
        let mut term = match *self.cursor.rest() {
            [b'(', ..] => self.enclosed(")", seen)?,
            [b'[', ..] => {
                seen.brackets = true;
                self.enclosed("]", seen)?
            }
            [b'\'', character, b'\'', ..] => {
                self.cursor.advance(3);
                Expression::Number(character.into())
            }
            [b'\'', b'\\', escaped, b'\'', ..] => {
                self.cursor.advance(4);
                let control = b"0btnfr".iter().position(|&letter| letter == escaped);
                Expression::Number(control.map_or(escaped, |place| b"\0\x08\t\n\x0c\r"[place]).into())
            }
            [b'"', ..] => {
                let name =
                    self.cursor.name().ok_or_else(|| self.cursor.expected("a name in closed quotes"))?;
                self.symbol(name)
            }
            [b'%', ..] if is_intel => Expression::Register(self.att_register()?),
            _ if is_intel && let Some(register) = self.register_name()? => Expression::Register(register),
            _ => self.word_term()?,
        };
        if self.cursor.peek() == Some(b'@')
            && let Some((relocation, _)) = self.cursor.word()
        {
            term.relocate(symbols::printed_relocation(relocation));
        }
        Ok(term)
    }

    fn enclosed(&mut self, closer: &str, seen: &mut Seen) -> Result<Expression> {
        self.cursor.advance(1);
        let inside = self.expression(seen)?;
        self.cursor.expect(closer)?;
        Ok(inside.value().map_or(inside, Expression::Number))
    }

    fn word_term(&mut self) -> Result<Expression> {
        let (word, span) = self.cursor.word().ok_or_else(|| self.cursor.expected("a number or a name"))?;
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            let term = number(word).map(Expression::Number);
            let term = term.or_else(|| self.symbols.numeric_label(word).map(Expression::Symbol));
            return term
                .ok_or(Mistake::new(span, format!("'{word}' is no 64-bit number and no earlier label")));
        }
        Ok(match word.find('@') {
            Some(at @ 1..) => {
                Expression::Symbol(symbols::printed(&word[..at]) + symbols::printed_relocation(&word[at..]))
            }
            _ => self.symbol(word),
        })
    }

    fn symbol(&self, name: &str) -> Expression {
        self.symbols
            .constant(name)
            .map_or_else(|| Expression::Symbol(symbols::printed(name)), Expression::Number)
    }
}

/// llvm-mca also reads MASM's suffixes, in either syntax. So `1b` is a number, and `2b` a label.
fn number(word: &str) -> Option<i64> {
    let read = |digits: &str, radix| u64::from_str_radix(digits, radix).ok().map(|number| number as i64);
    let (digits, suffix) = word.split_at_checked(word.len() - 1)?;
    match (word.as_bytes(), suffix) {
        ([b'0', b'x' | b'X', ..], _) => read(word[2..].trim_end_matches(['u', 'U', 'l', 'L']), 16),
        (_, "h" | "H") => read(digits, 16),
        (_, "b" | "B" | "y" | "Y") => read(digits, 2),
        (_, "d" | "D" | "t" | "T") => read(digits, 10),
        (_, "o" | "O" | "q" | "Q") => read(digits, 8),
        ([b'0', b'b' | b'B', ..], _) => read(&word[2..], 2),
        ([b'0', ..], _) => read(word, 8),
        _ => read(word.trim_end_matches(['u', 'U', 'l', 'L']), 10),
    }
}

impl Expression {
    pub(super) fn value(&self) -> Option<i64> {
        let truth = |holds: bool| -i64::from(holds);
        Some(match self {
            Self::Number(number) => *number,
            Self::Symbol(_) | Self::Register(_) => return None,
            Self::Unary(operator, operand) => match (*operator, operand.value()?) {
                ("-", number) => number.wrapping_neg(),
                ("~", number) => !number,
                ("!", number) => (number == 0).into(),
                (_, number) => number,
            },
            Self::Binary(left, operator, right) => match (left.value()?, *operator, right.value()?) {
                (left, "+", right) => left.wrapping_add(right),
                (left, "-", right) => left.wrapping_sub(right),
                (left, "*", right) => left.wrapping_mul(right),
                (left, "/", right) => left.checked_div(right)?,
                (left, "%", right) => left.checked_rem(right)?,
                (left, "<<", right) => left.wrapping_shl(right as u32),
                (left, ">>", right) => (left as u64).wrapping_shr(right as u32) as i64,
                (left, "&", right) => left & right,
                (left, "|", right) => left | right,
                (left, "^", right) => left ^ right,
                (left, "!", right) => left | !right,
                (left, "&&", right) => (left != 0 && right != 0).into(),
                (left, "||", right) => (left != 0 || right != 0).into(),
                (left, "==", right) => truth(left == right),
                (left, "<", right) => truth(left < right),
                (left, "<=", right) => truth(left <= right),
                (left, ">", right) => truth(left > right),
                (left, ">=", right) => truth(left >= right),
                (left, _, right) => truth(left != right),
            },
        })
    }

    pub(super) fn number(&self) -> Number {
        self.value().map_or_else(|| Number::Symbolic(self.to_string().into()), Number::Known)
    }

    /// `(a+4)@GOTOFF` is `a@GOTOFF+4`.
    fn relocate(&mut self, relocation: &str) {
        match self {
            Self::Symbol(name) => *name += relocation,
            Self::Unary(_, operand) => operand.relocate(relocation),
            Self::Binary(left, _, right) => {
                [left, right].into_iter().for_each(|side| side.relocate(relocation))
            }
            Self::Number(_) | Self::Register(_) => {}
        }
    }

    fn is_sum(&self) -> bool {
        matches!(self, Self::Binary(_, "+" | "-", _))
    }

    fn fmt_operand(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Binary(..) = self { write!(f, "({self})") } else { write!(f, "{self}") }
    }
}

/// As LLVM prints it: only a chain of sums goes without parentheses.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Symbol(name) => f.write_str(name),
            Self::Register(register) => write!(f, "{register}"),
            Self::Unary(operator, operand) => f.write_str(operator).and_then(|()| operand.fmt_operand(f)),
            Self::Binary(left, operator, right) => {
                if self.is_sum() && left.is_sum() { left.fmt(f) } else { left.fmt_operand(f) }?;
                if !matches!((*operator, &**right), ("+", Self::Number(..0))) {
                    f.write_str(operator)?;
                }
                right.fmt_operand(f)
            }
        }
    }
}
