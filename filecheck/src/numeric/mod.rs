//! Numeric blocks, `[[#%format,NAME:expression]]`, in which every part is optional.

mod expression;
mod format;
mod parse;

pub(crate) use expression::{Expression, Failure};
pub(crate) use format::Format;

use crate::problem::{Problem, Refusal};
use crate::text::{eat, skip_blanks, split_once, trim_end};
use crate::variables::{Names, Variable, read_name};
use parse::Parser;

/// The longest number that is read. Reading one takes time in the square of its length.
pub(crate) const MOST_DIGITS: usize = 100_000;

#[derive(Debug)]
pub(crate) struct Block<'a> {
    /// What stands between `[[#` and `]]`.
    pub(crate) text: &'a [u8],
    pub(crate) syntax: Syntax,
    pub(crate) format: Format,
    pub(crate) defines: Option<Variable>,
    /// Without one, any number matches.
    pub(crate) expression: Option<Expression<'a>>,
}

/// The two spellings of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Full,
    /// `[[@LINE+1]]`, which is older and allows one decimal offset.
    Line,
}

impl<'a> Block<'a> {
    /// `line` is the value of `@LINE`, which has none on the command line. A variable that the block
    /// defines is left for the caller to declare.
    pub(crate) fn parse(
        text: &'a [u8],
        syntax: Syntax,
        line: Option<usize>,
        names: &mut Names<'a>,
    ) -> Result<Self, Refusal<'a>> {
        // A comma inside a call does not end a format.
        let (stated, precision, rest) = match split_once(text, b',') {
            Some((format, rest)) if !format.contains(&b'(') => {
                let (stated, precision) = Format::parse(format)?;
                (stated, precision, rest)
            }
            _ => (None, 0, text),
        };
        let (name, mut rest) = split_once(rest, b':').map_or((None, rest), |(name, rest)| (Some(name), rest));
        skip_blanks(&mut rest);
        let has_constraint = eat(&mut rest, b"==");
        skip_blanks(&mut rest);

        let (mut format, mut expression) = (stated, None);
        if !rest.is_empty() {
            let parsed = Parser::new(trim_end(rest), line, names).whole(syntax, has_constraint)?;
            if format.is_none() {
                format = parsed.format?;
            }
            expression = Some(parsed.expression);
        } else if has_constraint {
            return Err(Problem::at(rest, "empty numeric expression should not have a constraint").into());
        }
        let format = format.unwrap_or(Format::unsigned(precision));
        let defines = name.map(|name| defined_variable(name, format, names)).transpose()?;
        Ok(Self { text, syntax, format, defines, expression })
    }
}

fn defined_variable<'a>(
    mut rest: &'a [u8],
    format: Format,
    names: &mut Names<'a>,
) -> Result<Variable, Problem<'a>> {
    skip_blanks(&mut rest);
    let name = read_name(&mut rest)?;
    if name.starts_with(b"@") {
        return Err(Problem::at(name, "definition of pseudo numeric variable unsupported"));
    }
    let (variable, declaration) = names.declare(name);
    if declaration.is_string {
        return Err(Problem::quoting(name, "string variable with name '{}' already exists", name));
    }
    skip_blanks(&mut rest);
    if !rest.is_empty() {
        return Err(Problem::at(rest, "unexpected characters after numeric variable name"));
    }
    if declaration.format.is_some_and(|earlier| earlier != format) {
        return Err(Problem::at(rest, "format different from previous variable definition"));
    }
    Ok(variable)
}
