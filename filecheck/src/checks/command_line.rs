//! Definitions and patterns from the command line, as small files that messages can point into.

use std::io::Write;
use std::ops::Range;

use backlit_tool::Source;

use crate::Options;
use crate::numeric::{Block, Failure, Syntax};
use crate::problem::{Problem, Refusal};
use crate::text::split_once;
use crate::variables::{Names, Values, read_name, undefined};

const IMPLICIT_OPENER: &[u8] = b"-implicit-check-not='";

#[derive(Debug)]
pub(crate) struct CommandLine {
    /// One line for each `-D`.
    pub(crate) defines: Source,
    definitions: Vec<Range<usize>>,
    /// One file for each `--implicit-check-not`.
    pub(crate) implicit_nots: Vec<Source>,
}

impl CommandLine {
    pub(crate) fn new(options: &Options) -> Self {
        let (mut text, mut definitions) = (Vec::new(), Vec::new());
        for (number, define) in (1..).zip(&options.defines) {
            let define = define.as_encoded_bytes();
            let _ = write!(text, "Global define #{number}: ");
            text.extend_from_slice(define);
            if let Some((name @ [b'#', ..], value)) = split_once(define, b'=') {
                text.extend([b" (parsed as: [[", name, b":", value].concat());
                definitions.push(text.len() - define.len()..text.len());
                text.extend_from_slice(b"]])");
            } else {
                definitions.push(text.len() - define.len()..text.len());
            }
            text.push(b'\n');
        }
        let implicit_nots = options.implicit_nots.iter().map(|pattern| {
            Source::new("command line", [IMPLICIT_OPENER, pattern.as_encoded_bytes(), b"'"].concat())
        });
        Self {
            defines: Source::new("Global defines", text),
            definitions,
            implicit_nots: implicit_nots.collect(),
        }
    }

    pub(super) fn implicit_patterns(&self) -> impl Iterator<Item = &[u8]> {
        self.implicit_nots.iter().map(|source| &source.text[IMPLICIT_OPENER.len()..source.text.len() - 1])
    }

    /// The values that `-D` gives, or every mistake in them.
    pub(super) fn define<'a>(&'a self, names: &mut Names<'a>) -> Result<Values<'a>, Refusal<'a>> {
        let (mut values, mut problems) = (Values::default(), Vec::new());
        for span in &self.definitions {
            let defined = match &self.defines.text[span.clone()] {
                [b'#', block @ ..] => define_number(block, names, &mut values),
                definition => define_string(definition, names, &mut values).map_err(Refusal::from),
            };
            problems.extend(defined.err().into_iter().flat_map(|refusal| refusal.spaced().problems));
        }
        if problems.is_empty() { Ok(values) } else { Err(problems.into()) }
    }
}

fn define_string<'a>(
    text: &'a [u8],
    names: &mut Names<'a>,
    values: &mut Values<'a>,
) -> Result<(), Problem<'a>> {
    let (given, value) = split_once(text, b'=').unwrap_or((text, &[]));
    let name = read_name(&mut { given })?;
    if name != given || name.starts_with(b"@") {
        return Err(Problem::quoting(given, "invalid name in string variable definition '{}'", given));
    }
    let variable = names.declare_string(name)?;
    // In LLVM the first of two strings wins, and the last of two numbers.
    if values.string(variable).is_none() {
        values.set_string(variable, value);
    }
    Ok(())
}

fn define_number<'a>(
    text: &'a [u8],
    names: &mut Names<'a>,
    values: &mut Values<'a>,
) -> Result<(), Refusal<'a>> {
    let block = Block::parse(text, Syntax::Full, None, names)?;
    let (Some(variable), Some(expression)) = (block.defines, block.expression) else {
        return Err(Problem::at(&text[text.len()..], "missing value in numeric variable definition").into());
    };
    let value = expression.evaluate(values).map_err(|failures| {
        let message = |failure| match failure {
            Failure::Undefined(name) => undefined(name).message,
            Failure::Overflow => "overflow error".into(),
        };
        failures.into_iter().map(message).map(Problem::without_place).collect::<Vec<_>>()
    })?;
    names.declare_number(variable, block.format, None);
    values.set_number(variable, value);
    Ok(())
}
