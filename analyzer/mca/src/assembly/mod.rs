//! Reading, printing and encoding x86 assembly.
//!
//! Text is split into statements. `reader` follows labels, directives and macros, `syntax` turns an
//! instruction's text into a mnemonic and arguments, and `matcher` finds the form that they spell.

mod aliases;
mod conditions;
mod directives;
mod encoder;
mod examples;
mod instruction;
mod macros;
mod matcher;
mod printer;
mod reader;
mod spellings;
mod statements;
mod syntax;
mod twins;

use std::ops::Range;

pub(crate) use examples::{example, example_instruction, read_example};
pub(crate) use instruction::{Instruction, Mode, Value};
pub(crate) use printer::Style;
pub(crate) use reader::{Item, MOST_MESSAGES, Program, Settings, read, read_in_either_mode};

/// What is wrong with some bytes of the input.
pub(crate) struct Mistake {
    pub(crate) span: Range<usize>,
    pub(crate) message: String,
    /// Looks for a near name. That takes as long as reading a thousand lines, so it waits until it is shown.
    hint: Option<Box<dyn Fn() -> String>>,
}

type Result<T> = std::result::Result<T, Mistake>;

impl Mistake {
    pub(crate) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: None }
    }

    fn with_hint(self, hint: impl Fn() -> String + 'static) -> Self {
        Self { hint: Some(Box::new(hint)), ..self }
    }

    /// The message, and a near name if there is one.
    pub(crate) fn hinted(&self) -> String {
        self.message.clone() + &self.hint.as_ref().map(|hint| hint()).unwrap_or_default()
    }
}
