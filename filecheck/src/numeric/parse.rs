//! Reading a numeric expression, and inferring its format from its variables.

use num_bigint::BigInt;

use super::expression::{Expression, Operator, Term};
use super::{Format, MOST_DIGITS, Syntax};
use crate::problem::Problem;
use crate::regex::Stop;
use crate::text::{eat, skip_blanks, take_while};
use crate::variables::{Names, read_name};

/// How deep parentheses and calls may nest, which bounds the parser's recursion.
const MOST_NESTING: usize = 100;

/// The format that an expression's variables share, if it has any, or the clashes between them.
type Inferred<'a> = Result<Option<Format>, Vec<Problem<'a>>>;

pub(super) struct Parsed<'a> {
    pub(super) expression: Expression<'a>,
    pub(super) format: Inferred<'a>,
}

/// A part of the expression whose terms are emitted already.
struct Operand<'a> {
    /// What LLVM quotes for it. For a call, that is the text after it.
    quoted: &'a [u8],
    format: Inferred<'a>,
}

pub(super) struct Parser<'a, 'n> {
    rest: &'a [u8],
    line: Option<usize>,
    names: &'n mut Names<'a>,
    terms: Vec<Term<'a>>,
    depth: usize,
}

impl<'a, 'n> Parser<'a, 'n> {
    pub(super) fn new(text: &'a [u8], line: Option<usize>, names: &'n mut Names<'a>) -> Self {
        Self { rest: text, line, names, terms: Vec::new(), depth: 0 }
    }

    pub(super) fn whole(mut self, syntax: Syntax, has_constraint: bool) -> Result<Parsed<'a>, Problem<'a>> {
        let start = self.rest;
        let mut sum = match syntax {
            Syntax::Full => self.operand(if has_constraint { "" } else { "matching constraint or " })?,
            Syntax::Line => self.line_variable()?,
        };
        while !self.rest.is_empty() {
            sum = self.add_to(sum, start, syntax)?;
            if syntax == Syntax::Line && !self.rest.is_empty() {
                let message = "unexpected characters at end of expression '{}'";
                return Err(Problem::quoting(self.rest, message, self.rest));
            }
        }
        Ok(Parsed { expression: Expression(self.terms), format: sum.format })
    }

    /// Reads `+ operand` or `- operand`. LLVM quotes the sum from `start` on.
    fn add_to(
        &mut self,
        left: Operand<'a>,
        start: &'a [u8],
        syntax: Syntax,
    ) -> Result<Operand<'a>, Problem<'a>> {
        skip_blanks(&mut self.rest);
        let operator = match self.rest {
            [] => return Ok(left),
            [b'+', ..] => Operator::Add,
            [b'-', ..] => Operator::Subtract,
            rest => return Err(Problem::quoting(rest, "unsupported operation '{}'", &rest[..1])),
        };
        self.rest = &self.rest[1..];
        self.expect_operand()?;
        let right = match syntax {
            Syntax::Full => self.operand("")?,
            Syntax::Line if self.rest.starts_with(b"(") => {
                return Err(Problem::at(self.rest, "parenthesized expression not permitted here"));
            }
            Syntax::Line => self.literal(false, "")?,
        };
        Ok(self.apply(operator, left, right, self.since(start)))
    }

    /// `also_expected` widens the complaint when the text is no operand.
    fn operand(&mut self, also_expected: &str) -> Result<Operand<'a>, Problem<'a>> {
        if self.depth == MOST_NESTING {
            return Err(Problem::at(self.rest, format!("expression nests more than {MOST_NESTING} deep")));
        }
        self.depth += 1;
        let operand = match read_name(&mut self.rest) {
            Ok(name) if self.eat_after_blanks(b"(") => self.call(name),
            Ok(name) => self.variable(name),
            Err(_) if eat(&mut self.rest, b"(") => self.parenthesized(),
            Err(_) => self.literal(true, also_expected),
        };
        self.depth -= 1;
        operand
    }

    fn line_variable(&mut self) -> Result<Operand<'a>, Problem<'a>> {
        if self.rest.starts_with(b"(") {
            return Err(Problem::at(self.rest, "parenthesized expression not permitted here"));
        }
        let name = read_name(&mut self.rest)?;
        if self.eat_after_blanks(b"(") {
            return Err(Problem::at(name, "unexpected function call"));
        }
        self.variable(name)
    }

    fn variable(&mut self, name: &'a [u8]) -> Result<Operand<'a>, Problem<'a>> {
        if name.starts_with(b"@") && name != b"@LINE" {
            return Err(Problem::quoting(name, "invalid pseudo numeric variable '{}'", name));
        }
        let (variable, declaration) = self.names.declare(name);
        if self.line.is_some() && declaration.line == self.line {
            let message = "numeric variable '{}' defined earlier in the same CHECK directive";
            return Err(Problem::quoting(name, message, name));
        }
        self.terms.push(match self.line {
            Some(line) if name == b"@LINE" => Term::Number(line.into()),
            _ => Term::Variable(variable, name),
        });
        Ok(Operand { quoted: name, format: Ok(Some(*declaration.format.get_or_insert(Format::unsigned(0)))) })
    }

    fn literal(&mut self, may_have_radix: bool, also_expected: &str) -> Result<Operand<'a>, Problem<'a>> {
        let start = self.rest;
        let is_negative = eat(&mut self.rest, b"-");
        let (radix, prefix_length) = match self.rest {
            _ if !may_have_radix => (10, 0),
            [b'0', b'x' | b'X', ..] => (16, 2),
            [b'0', b'b' | b'B', ..] => (2, 2),
            [b'0', b'o', ..] => (8, 2),
            [b'0', b'0'..=b'9', ..] => (8, 0),
            _ => (10, 0),
        };
        self.rest = &self.rest[prefix_length..];
        let digits = take_while(&mut self.rest, |byte| char::from(byte).is_digit(radix));
        if digits.len() > MOST_DIGITS {
            return Err(Problem::at(start, Stop::TooManyDigits.to_string()));
        }
        // LLVM reads a bare `0x` as zero, unless nothing at all follows it.
        let is_bare = digits.is_empty() && prefix_length > 0 && !self.rest.is_empty();
        let value = BigInt::parse_bytes(if is_bare { b"0" } else { digits }, radix);
        let value =
            value.ok_or_else(|| Problem::at(start, format!("invalid {also_expected}operand format")))?;
        self.terms.push(Term::Number(if is_negative { -value } else { value }));
        Ok(Operand { quoted: self.since(start), format: Ok(None) })
    }

    fn parenthesized(&mut self) -> Result<Operand<'a>, Problem<'a>> {
        self.expect_operand()?;
        let mut sum = self.operand("")?;
        while !self.eat_after_blanks(b")") {
            skip_blanks(&mut self.rest);
            if self.rest.is_empty() {
                return Err(Problem::at(self.rest, "missing ')' at end of nested expression"));
            }
            sum = self.add_to(sum, self.rest, Syntax::Full)?;
        }
        Ok(sum)
    }

    fn call(&mut self, name: &'a [u8]) -> Result<Operand<'a>, Problem<'a>> {
        let operator = match name {
            b"add" => Operator::Add,
            b"sub" => Operator::Subtract,
            b"mul" => Operator::Multiply,
            b"div" => Operator::Divide,
            b"max" => Operator::Max,
            b"min" => Operator::Min,
            _ => return Err(Problem::quoting(name, "call to undefined function '{}'", name)),
        };
        let mut arguments = Vec::new();
        loop {
            skip_blanks(&mut self.rest);
            match self.rest {
                [] => break,
                [b')', ..] if arguments.is_empty() => break,
                [b',' | b')', ..] => return Err(Problem::at(self.rest, "missing argument")),
                _ => arguments.push(self.argument()?),
            }
            if !eat(&mut self.rest, b",") {
                break;
            }
        }
        if !eat(&mut self.rest, b")") {
            return Err(Problem::at(self.rest, "missing ')' at end of call expression"));
        }
        let [left, right] = arguments.try_into().map_err(|given: Vec<_>| {
            Problem::quoting(
                name,
                &format!("function '{{}}' takes 2 arguments but {} given", given.len()),
                name,
            )
        })?;
        Ok(self.apply(operator, left, right, self.rest))
    }

    fn argument(&mut self) -> Result<Operand<'a>, Problem<'a>> {
        let start = self.rest;
        let mut sum = self.operand("")?;
        loop {
            skip_blanks(&mut self.rest);
            if matches!(self.rest, [] | [b',' | b')', ..]) {
                return Ok(sum);
            }
            sum = self.add_to(sum, start, Syntax::Full)?;
        }
    }

    fn apply(
        &mut self,
        operator: Operator,
        left: Operand<'a>,
        right: Operand<'a>,
        quoted: &'a [u8],
    ) -> Operand<'a> {
        self.terms.push(Term::Apply(operator));
        let format = match (left.format, right.format) {
            (Ok(Some(first)), Ok(Some(second))) if first != second => {
                let side = |text: &[u8], format: Format| {
                    [b"'", text, format!("' (%{})", format.letter).as_bytes()].concat()
                };
                let sides = [side(left.quoted, first), side(right.quoted, second)].join(&b" and "[..]);
                let message = "implicit format conflict between {}, need an explicit format specifier";
                Err(vec![Problem::quoting(quoted, message, &sides)])
            }
            (Ok(first), Ok(second)) => Ok(first.or(second)),
            (first, second) => {
                let mut clashes = first.err().unwrap_or_default();
                clashes.extend(second.err().unwrap_or_default());
                Err(clashes)
            }
        };
        Operand { quoted, format }
    }

    fn expect_operand(&mut self) -> Result<(), Problem<'a>> {
        skip_blanks(&mut self.rest);
        if self.rest.is_empty() {
            return Err(Problem::at(self.rest, "missing operand in expression"));
        }
        Ok(())
    }

    /// Steps past blanks and `expected`, or past nothing.
    fn eat_after_blanks(&mut self, expected: &[u8]) -> bool {
        let mut rest = self.rest;
        skip_blanks(&mut rest);
        let is_there = eat(&mut rest, expected);
        if is_there {
            self.rest = rest;
        }
        is_there
    }

    fn since(&self, start: &'a [u8]) -> &'a [u8] {
        &start[..start.len() - self.rest.len()]
    }
}
