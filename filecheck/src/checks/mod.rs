//! Reading a check file and the command line into a list of checks.

mod command_line;
mod pattern;
mod scan;

pub(crate) use command_line::CommandLine;
pub(crate) use pattern::{Patterns, Piece, Shape};
pub use scan::{Directive, Kind, directives};

use crate::Options;
use crate::problem::{Problem, Refusal};
use crate::text::trim_end;
use crate::variables::Values;
use pattern::Reader;
use scan::Scanner;

const IMPLICIT_PREFIX: &str = "IMPLICIT-CHECK";

/// A directive that is ready to be matched.
#[derive(Debug)]
pub(crate) struct Check<'a> {
    pub(crate) prefix: &'a str,
    pub(crate) kind: Kind,
    pub(crate) is_literal: bool,
    /// The pattern, which is also the place that messages about the check point to.
    pub(crate) text: &'a [u8],
    pub(crate) shape: Shape,
}

impl Check<'_> {
    /// What messages call it.
    pub(crate) fn name(&self) -> String {
        match self.shape {
            Shape::End => "implicit EOF".into(),
            _ => [self.prefix, self.kind.suffix(), if self.is_literal { "{LITERAL}" } else { "" }].concat(),
        }
    }

    /// How many matches it asks for.
    pub(crate) fn count(&self) -> u32 {
        if let Kind::Count(count) = self.kind { count } else { 1 }
    }
}

/// Everything that the input is held to.
#[derive(Debug)]
pub(crate) struct Checks<'a> {
    pub(crate) options: &'a Options,
    /// The file's directives, and a [`Shape::End`] if any NOT or DAG would otherwise be left open.
    pub(crate) listed: Vec<Check<'a>>,
    /// The NOT checks that stand before every ordered one.
    pub(crate) implicit_nots: Vec<Check<'a>>,
    pub(crate) patterns: Patterns<'a>,
    /// The values from the command line.
    pub(crate) defined: Values<'a>,
}

impl<'a> Checks<'a> {
    /// Reads the canonical `text` of a check file.
    ///
    /// LLVM reports a mistake in `--implicit-check-not` and goes on with the part before it. Those
    /// reports are added to `tolerated`.
    pub(crate) fn read(
        text: &'a [u8],
        command_line: &'a CommandLine,
        options: &'a Options,
        tolerated: &mut Vec<Problem<'a>>,
    ) -> Result<Self, Refusal<'a>> {
        let mut reader = Reader::new(options);
        let defined = command_line.define(&mut reader.patterns.names)?;
        let mut implicit_nots = Vec::new();
        for text in command_line.implicit_patterns() {
            let text = if options.keeps_margins() { text } else { trim_end(text) };
            let shape = match reader.read(text, IMPLICIT_PREFIX, (Kind::Not, false), &mut || None) {
                Ok(shape) => shape,
                Err(refusal) if refusal.status == 1 => return Err(refusal),
                Err(refusal) => {
                    tolerated.extend(refusal.problems);
                    reader.shape()
                }
            };
            implicit_nots.push(Check {
                prefix: IMPLICIT_PREFIX,
                kind: Kind::Not,
                is_literal: false,
                text,
                shape,
            });
        }

        let mut scanner = Scanner::new(text, &options.check_prefixes, &options.comment_prefixes);
        let mut listed = read_directives(text, &mut scanner, &mut reader, options)?;
        if implicit_nots.is_empty() || !options.has_default_prefix {
            require_prefixes(&listed, options)?;
        }
        if !implicit_nots.is_empty()
            || listed.last().is_some_and(|last| matches!(last.kind, Kind::Not | Kind::Dag))
        {
            let text = &text[scanner.position..scanner.position];
            listed.push(Check { prefix: "", kind: Kind::Plain, is_literal: false, text, shape: Shape::End });
        }
        Ok(Self { options, listed, implicit_nots, patterns: reader.patterns, defined })
    }
}

fn read_directives<'a>(
    file: &'a [u8],
    scanner: &mut Scanner<'a>,
    reader: &mut Reader<'a>,
    options: &Options,
) -> Result<Vec<Check<'a>>, Refusal<'a>> {
    let mut listed = Vec::new();
    let mut has_ordered = false;
    let (mut counted, mut line) = (0, 1);
    for directive in scanner {
        let Directive { prefix, kind, is_literal, span, body, pattern } = directive?;
        let text = match body {
            // LLVM takes the suffix for the pattern when the colon is the file's last byte.
            _ if body == file.len() => &file[span.start + prefix.len()..],
            _ if options.keeps_margins() => &file[body..span.end],
            _ => &file[pattern],
        };
        let shape = reader.read(text, prefix, (kind, is_literal), &mut || {
            line += memchr::memchr_iter(b'\n', &file[counted..span.start]).count();
            counted = span.start;
            Some(line)
        })?;
        let refuse = |message: &str| Err(Problem::quoting(&file[span], message, prefix.as_bytes()).into());
        match kind {
            Kind::Label if reader.patterns.pieces(&shape).iter().any(is_barred_from_labels) => {
                return refuse("found '{}-LABEL:' with variable definition or use");
            }
            Kind::Next | Kind::Same | Kind::Empty if !has_ordered => {
                return refuse(&format!("found '{{}}{}' without previous '{{}}: line", kind.suffix()));
            }
            Kind::Not | Kind::Dag => {}
            _ => has_ordered = true,
        }
        listed.push(Check { prefix, kind, is_literal, text, shape });
    }
    Ok(listed)
}

/// Labels are found before the checks around them run, so they cannot depend on those.
fn is_barred_from_labels(piece: &Piece<'_>) -> bool {
    matches!(piece, Piece::Define { .. } | Piece::Use { .. } | Piece::Number { wildcard: None, .. })
}

fn require_prefixes(listed: &[Check<'_>], options: &Options) -> Result<(), Problem<'static>> {
    let mut unused: Vec<_> = options.check_prefixes.iter().collect();
    unused.retain(|prefix| !listed.iter().any(|check| check.prefix == *prefix));
    if unused.is_empty() || (options.allow_unused_prefixes && !listed.is_empty()) {
        return Ok(());
    }
    unused.sort();
    let plural = if unused.len() > 1 { "es" } else { "" };
    let names: Vec<_> = unused.iter().map(|prefix| format!("'{prefix}:'")).collect();
    Err(Problem::without_place(format!(
        "error: no check strings found with prefix{plural} {}",
        names.join(", ")
    )))
}
