//! Evaluating a numeric expression, on integers of any size.

use num_bigint::{BigInt, Sign};

use crate::variables::{Values, Variable};

/// A product past this size overflows. Only products can outgrow the text that they come from.
const MOST_BITS: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Max,
    Min,
}

#[derive(Debug)]
pub(super) enum Term<'a> {
    Number(BigInt),
    Variable(Variable, &'a [u8]),
    Apply(Operator),
}

/// Terms in postfix order, so that a long sum needs no recursion.
#[derive(Debug)]
pub(crate) struct Expression<'a>(pub(super) Vec<Term<'a>>);

/// Why a term has no value.
#[derive(Debug)]
pub(crate) enum Failure<'a> {
    Undefined(&'a [u8]),
    Overflow,
}

impl<'a> Expression<'a> {
    pub(crate) fn variables(&self) -> impl Iterator<Item = (Variable, &'a [u8])> {
        self.0.iter().filter_map(|term| match term {
            Term::Variable(variable, name) => Some((*variable, *name)),
            _ => None,
        })
    }

    /// The value, or every reason that there is none, from left to right.
    pub(crate) fn evaluate(&self, values: &Values<'_>) -> Result<BigInt, Vec<Failure<'a>>> {
        let (mut stack, mut failures) = (Vec::new(), Vec::new());
        for term in &self.0 {
            let value = match term {
                Term::Number(number) => Ok(number.clone()),
                Term::Variable(variable, name) => {
                    values.number(*variable).cloned().ok_or(Failure::Undefined(name))
                }
                Term::Apply(operator) => match (stack.pop().flatten(), stack.pop().flatten()) {
                    (Some(right), Some(left)) => operator.apply(left, right).ok_or(Failure::Overflow),
                    _ => {
                        stack.push(None);
                        continue;
                    }
                },
            };
            stack.push(value.map_err(|failure| failures.push(failure)).ok());
        }
        stack.pop().flatten().ok_or(failures)
    }
}

impl Operator {
    fn apply(self, left: BigInt, right: BigInt) -> Option<BigInt> {
        match self {
            Self::Add => Some(left + right),
            Self::Subtract => Some(left - right),
            Self::Multiply => (left.bits() + right.bits() <= MOST_BITS).then(|| left * right),
            Self::Divide => (right.sign() != Sign::NoSign).then(|| left / right),
            Self::Max => Some(left.max(right)),
            Self::Min => Some(left.min(right)),
        }
    }
}
