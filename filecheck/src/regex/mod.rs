//! POSIX extended regular expressions on bytes: leftmost-longest, with back-references.
//!
//! Most patterns are used once, so compiling is the cost. A [`Chain`] matches the common shapes
//! without compiling, and a [`Regex`] matches the rest, and whatever a chain gives up on.

mod backtrack;
mod bracket;
mod byte_set;
mod chain;
mod program;
mod scanner;
mod sweep;
mod syntax;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use backlit_tool::Cancel;

use crate::numeric::MOST_DIGITS;
use backtrack::Backtracker;
use chain::Link;
pub(crate) use chain::{Chain, GaveUp};
use program::{Form, Program};
use scanner::Scanner;
use sweep::Sweeper;
pub(crate) use syntax::{SyntaxError, escape};

/// The size limit of an expression, with its counts written out.
const MOST_INSTRUCTIONS: usize = 200_000;
/// The work limit of one search: so many steps, and more for each byte that it has passed, so that a
/// long input is no offence.
const MOST_STEPS: usize = 50_000_000;
const STEPS_PER_BYTE: usize = 2000;
/// The most memory for noting where each part of a match may start.
const MOST_TABLE_BYTES: usize = 256 << 20;
/// The size limit of a pattern's text with its values filled in, of which each use is a copy.
pub(crate) const MOST_FILLED_BYTES: usize = 16 << 20;

/// Fails if a search may not take so many `steps` over so many `bytes`, or is asked to stop.
fn allow(steps: usize, bytes: usize, cancel: &Cancel) -> Result<(), Stop> {
    cancel.check().map_err(|_| Stop::Cancelled)?;
    if steps > MOST_STEPS + STEPS_PER_BYTE * bytes { Err(Stop::TooCostly) } else { Ok(()) }
}

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Cancelled,
    TooManyDigits,
    TooLong,
    TooLarge,
    TooWide,
    TooCostly,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => write!(f, "stopped on request"),
            Self::TooManyDigits => write!(f, "number is longer than the limit of {MOST_DIGITS} digits"),
            Self::TooLong => write!(
                f,
                "pattern is too long with its values filled in (the limit is {} MB)",
                MOST_FILLED_BYTES >> 20
            ),
            Self::TooLarge => write!(
                f,
                "pattern is too large to match (the limit is {MOST_INSTRUCTIONS} elements with counts written out)"
            ),
            Self::TooWide => write!(
                f,
                "match is too long to divide among the pattern's parts (the limit is {} MB of memory)",
                MOST_TABLE_BYTES >> 20
            ),
            Self::TooCostly => write!(f, "pattern is too costly to match (the limit is {MOST_STEPS} steps)"),
        }
    }
}

/// A valid expression that is one part of a pattern.
#[derive(Debug)]
pub(crate) struct Fragment {
    pub(crate) text: Vec<u8>,
    pub(crate) groups: usize,
    links: Option<Vec<Link>>,
}

impl Fragment {
    pub(crate) fn parse(text: &[u8], ignore_case: bool) -> Result<Self, SyntaxError> {
        let tree = syntax::parse(text, ignore_case)?;
        let mut links = Vec::new();
        let is_simple = chain::add_links(&tree.root, ignore_case, &mut links).is_some();
        // LLVM pastes the parts together, so a last `{` starts a count if a digit comes next.
        let links = (is_simple && !text.ends_with(b"{")).then_some(links);
        Ok(Self { text: text.to_vec(), groups: tree.groups, links })
    }

    /// The empty expression, which is valid only inside a group.
    pub(crate) fn nothing() -> Self {
        Self { text: Vec::new(), groups: 0, links: Some(Vec::new()) }
    }

    pub(crate) fn push_onto(&self, chain: &mut Chain) -> Result<(), GaveUp> {
        chain.push_links(self.links.as_ref().ok_or(GaveUp)?);
        Ok(())
    }
}

/// A compiled expression.
#[derive(Debug)]
pub(crate) struct Regex {
    scanner: Scanner,
    sweeper: Sweeper,
    /// The exact program and the groups that it refers back to, if there are any.
    back_references: Option<(Program, u16)>,
}

impl Regex {
    /// Compiles `text`, or gives `None` if it is not a valid expression.
    pub(crate) fn new(text: &[u8], ignore_case: bool) -> Result<Option<Self>, Stop> {
        // A tree is many times the size of its text, so a hopeless one is not built.
        if text.len() > 10 * MOST_INSTRUCTIONS {
            return Err(Stop::TooLarge);
        }
        let tree = match syntax::parse(text, ignore_case) {
            Ok(tree) => tree,
            Err(SyntaxError::Nesting) => return Err(Stop::TooLarge),
            Err(_) => return Ok(None),
        };
        let regular = Program::new(&tree, Form::Regular, ignore_case)?;
        let back_references = match tree.referenced {
            0 => None,
            referenced => Some((Program::new(&tree, Form::Exact, ignore_case)?, referenced)),
        };
        Ok(Some(Self { scanner: Scanner::new(&regular)?, sweeper: Sweeper::new(regular), back_references }))
    }

    /// Where the matches from `start` end. A back-reference matches whatever its group could.
    pub(crate) fn ends(&mut self, input: &[u8], start: usize, cancel: &Cancel) -> Result<Vec<usize>, Stop> {
        self.sweeper.ends(input, start, cancel)
    }

    /// The leftmost-longest match, followed by its groups if `with_groups` is set. Only the groups
    /// outside all choices and repetitions are meaningful.
    pub(crate) fn find(
        &mut self,
        input: &[u8],
        with_groups: bool,
        cancel: &Cancel,
    ) -> Result<Option<Vec<Range<usize>>>, Stop> {
        let Self { scanner, sweeper, back_references } = self;
        let Some((program, referenced)) = back_references else {
            let Some(some_end) = scanner.some_end(input, 0, cancel)? else {
                return Ok(None);
            };
            let start = sweeper.first_start(input, 0..some_end, cancel)?;
            let span = start..sweeper.ends(input, start, cancel)?.pop().unwrap_or(some_end);
            return Ok(Some(if with_groups { sweeper.divide(input, span, cancel)? } else { vec![span] }));
        };
        // The automaton matches all that the expression does and more, so it says where to look.
        let mut backtracker = Backtracker::new(program, *referenced, input, cancel);
        let mut from = 0;
        while from <= input.len()
            && let Some(some_end) = scanner.some_end(input, from, cancel)?
        {
            for start in sweeper.first_start(input, from..some_end, cancel)?..=some_end {
                if let Some(groups) = backtracker.longest(start, || sweeper.ends(input, start, cancel))? {
                    return Ok(Some(groups));
                }
            }
            from = some_end + 1;
        }
        Ok(None)
    }
}
