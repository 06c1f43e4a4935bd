//! Looking for one check's pattern, with the current values filled in.

use std::ops::Range;

use backlit_tool::Cancel;
use rustc_hash::FxHashMap;

use crate::checks::{Check, Checks, Kind, Patterns, Piece, Shape};
use crate::numeric::{Block, Failure, Format, MOST_DIGITS};
use crate::problem::Problem;
use crate::regex::{Chain, GaveUp, MOST_FILLED_BYTES, Regex, Stop, escape};
use crate::text::find_bytes;
use crate::variables::{Values, Variable, undefined};

/// How many compiled expressions are kept for the patterns that come back.
const MOST_KEPT: usize = 32;

pub(crate) enum Search<'a> {
    Found(Range<usize>),
    Missing,
    /// Some variable or expression has no value.
    Unresolved(Vec<Problem<'a>>),
}

/// A search that ended without an answer, which ends the run.
#[derive(Debug)]
pub(crate) struct Halt<'a> {
    pub(crate) place: &'a [u8],
    pub(crate) cause: Stop,
}

/// What a definition took in the last match.
#[derive(Clone, Debug)]
pub(crate) struct Capture {
    pub(crate) variable: Variable,
    /// The format, if it is a number.
    pub(crate) format: Option<Format>,
    pub(crate) span: Range<usize>,
}

pub(crate) struct Searcher<'a> {
    pub(crate) values: Values<'a>,
    /// While a search is prepared, each span holds the chain's marks or the group's number.
    pub(crate) captures: Vec<Capture>,
    patterns: &'a Patterns<'a>,
    input: &'a [u8],
    ignore_case: bool,
    cancel: &'a Cancel,
    chain: Chain,
    compiled: FxHashMap<Vec<u8>, Option<Regex>>,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(checks: &'a Checks<'a>, input: &'a [u8], cancel: &'a Cancel) -> Self {
        let ignore_case = checks.options.ignore_case;
        Self {
            values: checks.defined.clone(),
            captures: Vec::new(),
            patterns: &checks.patterns,
            input,
            ignore_case,
            cancel,
            chain: Chain::new(ignore_case),
            compiled: FxHashMap::default(),
        }
    }

    /// The first match of `check` in `within`, whose ends count as the ends of a line.
    /// Its definitions take effect only with [`Self::commit`].
    pub(crate) fn find(&mut self, check: &Check<'a>, within: Range<usize>) -> Result<Search<'a>, Halt<'a>> {
        let halt = |cause| Halt { place: check.text, cause };
        self.cancel.check().map_err(|_| halt(Stop::Cancelled))?;
        self.captures.clear();
        let input = &self.input[within.clone()];
        let found = match check.shape {
            Shape::End => Some(input.len()..input.len()),
            Shape::Text if !self.ignore_case => {
                find_bytes(input, check.text).map(|at| at..at + check.text.len())
            }
            _ => match self.find_by_chain(check, input) {
                Ok(found) => found,
                Err(GaveUp) => match self.spell(check) {
                    (expression, _) if expression.len() > MOST_FILLED_BYTES => {
                        return Err(halt(Stop::TooLong));
                    }
                    (_, lacking) if !lacking.is_empty() => return Ok(Search::Unresolved(lacking)),
                    (expression, _) => self.find_by_regex(expression, input).map_err(halt)?,
                },
            },
        };
        let Some(span) = found else {
            return Ok(Search::Missing);
        };
        if self.captures.iter().any(|capture| capture.format.is_some() && capture.span.len() > MOST_DIGITS) {
            return Err(halt(Stop::TooManyDigits));
        }
        let shift = |span: &Range<usize>| within.start + span.start..within.start + span.end;
        self.captures.iter_mut().for_each(|capture| capture.span = shift(&capture.span));
        // The line break before an empty line is no part of it.
        let skipped = usize::from(check.kind == Kind::Empty);
        Ok(Search::Found(shift(&(span.start + skipped..span.end))))
    }

    /// Gives the variables that the last match defined their values.
    pub(crate) fn commit(&mut self) {
        for Capture { variable, format, span } in &self.captures {
            let text = &self.input[span.clone()];
            match format {
                None => self.values.set_string(*variable, text),
                Some(format) => self.values.set_number(*variable, format.read(text).unwrap_or_default()),
            }
        }
    }

    /// The text that a piece stands for now, if it is one that gets filled in.
    pub(crate) fn filling(
        &self,
        check: &Check<'a>,
        piece: &Piece<'a>,
    ) -> Option<Result<Vec<u8>, Vec<Problem<'a>>>> {
        match piece {
            Piece::Use { variable, name } => Some(
                self.values
                    .string(*variable)
                    .map(<[u8]>::to_vec)
                    .ok_or_else(|| vec![undefined(&check.text[name.clone()])]),
            ),
            Piece::Number { block, .. } => self.number(block),
            _ => None,
        }
    }

    /// Whether the piece depends on a definition that did not match, so that it can be anything.
    pub(crate) fn needs_lost_value(&self, check: &Check<'a>, piece: &Piece<'a>) -> bool {
        piece.uses(check.text).any(|(variable, _)| self.values.is_lost(variable))
    }

    fn number(&self, block: &Block<'a>) -> Option<Result<Vec<u8>, Vec<Problem<'a>>>> {
        let value = block.expression.as_ref()?.evaluate(&self.values);
        let text = value.and_then(|value| block.format.write(&value).ok_or_else(|| vec![Failure::Overflow]));
        let problem = |failure| match failure {
            Failure::Undefined(name) => undefined(name),
            Failure::Overflow => {
                Problem::at(block.text, "unable to substitute variable or numeric expression: overflow error")
            }
        };
        Some(text.map(String::into_bytes).map_err(|failures| failures.into_iter().map(problem).collect()))
    }

    fn find_by_chain(&mut self, check: &Check<'a>, input: &[u8]) -> Result<Option<Range<usize>>, GaveUp> {
        self.chain.clear();
        if let Shape::Text = check.shape {
            self.chain.push_text(check.text);
        }
        for piece in self.patterns.pieces(&check.shape) {
            let defines = piece.defines();
            let start = if defines.is_some() { self.chain.mark() } else { 0 };
            match piece {
                Piece::Text(text) => self.chain.push_text(text),
                Piece::Regex { fragment, .. }
                | Piece::Define { fragment, .. }
                | Piece::Number { wildcard: Some(fragment), .. } => {
                    self.patterns.fragment(*fragment).push_onto(&mut self.chain)?;
                }
                Piece::Use { variable, .. } => {
                    self.chain.push_value(self.values.string(*variable).ok_or(GaveUp)?)?;
                }
                Piece::Number { block, .. } => {
                    let text = self.number(block).and_then(Result::ok).ok_or(GaveUp)?;
                    self.chain.push_value(&text)?;
                }
                Piece::BackReference { variable, .. } => {
                    let capture = self.captures.iter().rfind(|capture| capture.variable == *variable);
                    self.chain.push_back_reference(capture.ok_or(GaveUp)?.span.clone())?;
                }
            }
            if let Some((variable, format)) = defines {
                self.captures.push(Capture { variable, format, span: start..self.chain.mark() });
            }
        }
        let found = self.chain.find(input)?;
        if found.is_some() {
            self.captures.iter_mut().for_each(|capture| capture.span = self.chain.span(capture.span.clone()));
        }
        Ok(found)
    }

    /// The pattern as one expression, with the current values, and all that it lacks.
    fn spell(&mut self, check: &Check<'a>) -> (Vec<u8>, Vec<Problem<'a>>) {
        let mut problems = Vec::new();
        let (expression, captures) = spell(check, self.patterns, |piece, out| {
            match (out.len() <= MOST_FILLED_BYTES).then(|| self.filling(check, piece)).flatten() {
                Some(Ok(text)) => escape(&text, out),
                Some(Err(_)) if self.needs_lost_value(check, piece) => out.extend_from_slice(b".*"),
                Some(Err(lacking)) => problems.extend(lacking),
                None => {}
            }
        });
        self.captures = captures;
        (expression, problems)
    }

    fn find_by_regex(&mut self, expression: Vec<u8>, input: &[u8]) -> Result<Option<Range<usize>>, Stop> {
        if !self.compiled.contains_key(&expression) {
            if self.compiled.len() == MOST_KEPT {
                self.compiled.clear();
            }
            self.compiled.insert(expression.clone(), Regex::new(&expression, self.ignore_case)?);
        }
        // Valid parts can make an invalid whole, as when all are empty. In LLVM that matches nothing.
        let Some(Some(regex)) = self.compiled.get_mut(&expression) else {
            return Ok(None);
        };
        let Some(mut groups) = regex.find(input, !self.captures.is_empty(), self.cancel)? else {
            return Ok(None);
        };
        for capture in &mut self.captures {
            let group = groups.get(capture.span.start).filter(|group| input.get((*group).clone()).is_some());
            capture.span = group.cloned().unwrap_or_default();
        }
        Ok(Some(groups.swap_remove(0)))
    }
}

/// Pastes a pattern's pieces into one expression, exactly as LLVM does, with `fill` writing the
/// values. Each definition comes back with the number of its group for a span.
pub(crate) fn spell<'a>(
    check: &Check<'a>,
    patterns: &Patterns<'a>,
    mut fill: impl FnMut(&Piece<'a>, &mut Vec<u8>),
) -> (Vec<u8>, Vec<Capture>) {
    let (mut out, mut captures, mut groups) = (Vec::new(), Vec::new(), 0);
    if let Shape::Text = check.shape {
        escape(check.text, &mut out);
    }
    for piece in patterns.pieces(&check.shape) {
        let defines = piece.defines();
        let is_group = defines.is_some() || matches!(piece, Piece::Regex { is_group: true, .. });
        if is_group {
            out.push(b'(');
            groups += 1;
        }
        captures.extend(defines.map(|(variable, format)| Capture { variable, format, span: groups..groups }));
        match piece {
            Piece::Text(text) => escape(text, &mut out),
            Piece::Regex { fragment, .. }
            | Piece::Define { fragment, .. }
            | Piece::Number { wildcard: Some(fragment), .. } => {
                let fragment = patterns.fragment(*fragment);
                out.extend_from_slice(&fragment.text);
                groups += fragment.groups;
            }
            Piece::Use { .. } | Piece::Number { .. } => fill(piece, &mut out),
            Piece::BackReference { group, .. } => out.extend([b'\\', b'0' + group]),
        }
        if is_group {
            out.push(b')');
        }
    }
    (out, captures)
}
