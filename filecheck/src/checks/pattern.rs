//! Reading a pattern into pieces: text, `{{expressions}}` and `[[variables]]`.

use std::ops::Range;

use memchr::{memchr2, memrchr};
use rustc_hash::FxHashMap;

use super::Kind;
use crate::Options;
use crate::numeric::{Block, Expression, Format, Syntax};
use crate::problem::{Problem, Refusal};
use crate::regex::{Fragment, SyntaxError};
use crate::text::{eat, find_bytes, is_blank};
use crate::variables::{Names, Variable, read_name};

/// The size limit of a pattern that is more than text. Its pieces take far more room than it does.
const MOST_BYTES: usize = 1 << 20;

/// An index into [`Patterns::fragments`].
pub(crate) type FragmentId = u32;

#[derive(Debug)]
pub(crate) enum Piece<'a> {
    Text(&'a [u8]),
    /// `{{...}}`, or an anchor that a flag or a suffix implies.
    Regex {
        fragment: FragmentId,
        is_group: bool,
    },
    /// `[[NAME:...]]`.
    Define {
        variable: Variable,
        fragment: FragmentId,
    },
    /// `[[NAME]]`, with a value from an earlier directive. Equal patterns share their pieces, so the
    /// name is a span of the pattern.
    Use {
        variable: Variable,
        name: Range<usize>,
    },
    /// `[[NAME]]` after `[[NAME:...]]` in one pattern, with the number of that group.
    BackReference {
        variable: Variable,
        group: u8,
    },
    /// `[[#...]]`, with its format's wildcard if it has no expression.
    Number {
        block: Box<Block<'a>>,
        wildcard: Option<FragmentId>,
    },
}

impl<'a> Piece<'a> {
    /// The variable that it defines, with its format if it is a number.
    pub(crate) fn defines(&self) -> Option<(Variable, Option<Format>)> {
        match self {
            Self::Define { variable, .. } => Some((*variable, None)),
            Self::Number { block, .. } => Some((block.defines?, Some(block.format))),
            _ => None,
        }
    }

    /// The variables whose earlier values it needs, each with its name's place in `pattern`.
    pub(crate) fn uses(&self, pattern: &'a [u8]) -> impl Iterator<Item = (Variable, &'a [u8])> {
        let (string, expression) = match self {
            Self::Use { variable, name } => (Some((*variable, &pattern[name.clone()])), None),
            Self::Number { block, .. } => (None, block.expression.as_ref()),
            _ => (None, None),
        };
        string.into_iter().chain(expression.into_iter().flat_map(Expression::variables))
    }
}

/// How a directive is matched.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// By its text alone.
    Text,
    /// By these of [`Patterns::pieces`].
    Pieces(Range<u32>),
    /// At the end of the input, which closes the last DAG and NOT directives.
    End,
}

/// The pieces of all patterns. Each distinct expression is parsed once, as few are distinct.
#[derive(Debug, Default)]
pub(crate) struct Patterns<'a> {
    pub(crate) names: Names<'a>,
    pieces: Vec<Piece<'a>>,
    fragments: Vec<Fragment>,
    fragment_ids: FxHashMap<Vec<u8>, FragmentId>,
}

impl<'a> Patterns<'a> {
    pub(crate) fn pieces(&self, shape: &Shape) -> &[Piece<'a>] {
        match shape {
            Shape::Pieces(range) => &self.pieces[range.start as usize..range.end as usize],
            Shape::Text | Shape::End => &[],
        }
    }

    pub(crate) fn fragment(&self, id: FragmentId) -> &Fragment {
        &self.fragments[id as usize]
    }
}

/// Reads one pattern after another into [`Patterns`].
pub(super) struct Reader<'a> {
    pub(super) patterns: Patterns<'a>,
    options: &'a Options,
    /// Where the current pattern's pieces start.
    first: usize,
    /// How many groups the current pattern has opened, and which of them define strings.
    groups: usize,
    defined: Vec<(Variable, usize)>,
    /// The patterns read since the last that has a number. Generated checks repeat many, and only a
    /// number can depend on its line or change what a later pattern means.
    known: FxHashMap<(&'a [u8], bool), Shape>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        Self {
            patterns: Patterns::default(),
            options,
            first: 0,
            groups: 0,
            defined: Vec::new(),
            known: FxHashMap::default(),
        }
    }

    /// `line` gives the value of `@LINE`. It is asked rarely, so lines need not be counted otherwise.
    pub(super) fn read(
        &mut self,
        text: &'a [u8],
        prefix: &str,
        (kind, is_literal): (Kind, bool),
        line: &mut dyn FnMut() -> Option<usize>,
    ) -> Result<Shape, Refusal<'a>> {
        (self.first, self.groups) = (self.patterns.pieces.len(), 0);
        self.defined.clear();
        let is_anchored = self.options.match_full_lines && kind != Kind::Not;
        let refuse = |message| Err(Problem::quoting(text, message, prefix.as_bytes()).into());
        match (kind, text.is_empty()) {
            (Kind::Empty, true) => self.push_implied(b"(\n$)"),
            (Kind::Empty, false) => {
                return refuse("found non-empty check string for empty check with prefix '{}:'");
            }
            (_, true) => return refuse("found empty check string with prefix '{}:'"),
            _ if is_literal || (!is_anchored && next_opener(text, 0) == text.len()) => {
                return Ok(Shape::Text);
            }
            _ => {
                if let Some(shape) = self.known.get(&(text, is_anchored)) {
                    return Ok(shape.clone());
                }
                let is_strict = self.options.strict_whitespace;
                if is_anchored {
                    self.push_implied(if is_strict { b"^" } else { b"^ *" });
                }
                self.read_pieces(text, line)?;
                if is_anchored {
                    self.push_implied(if is_strict { b"$" } else { b" *$" });
                }
                if !self.patterns.pieces[self.first..]
                    .iter()
                    .any(|piece| matches!(piece, Piece::Number { .. }))
                {
                    self.known.insert((text, is_anchored), self.shape());
                }
            }
        }
        Ok(self.shape())
    }

    /// The pieces that the last call of [`Self::read`] made, whether or not it got to the end.
    pub(super) fn shape(&self) -> Shape {
        Shape::Pieces(self.first as u32..self.patterns.pieces.len() as u32)
    }

    fn read_pieces(
        &mut self,
        pattern: &'a [u8],
        line: &mut dyn FnMut() -> Option<usize>,
    ) -> Result<(), Refusal<'a>> {
        let mut rest = pattern;
        if rest.len() > MOST_BYTES {
            let message = format!("pattern is longer than the limit of {} MB", MOST_BYTES >> 20);
            return Err(Problem::at(rest, message).into());
        }
        let from_last_bar = memrchr(b'|', rest).map_or(usize::MAX, |at| rest.len() - at);
        while !rest.is_empty() {
            let (piece, length) = if rest.starts_with(b"{{") {
                // LLVM makes a group when a `|` stands anywhere further on, which shifts the later groups' numbers.
                self.regex(rest, rest.len() >= from_last_bar)?
            } else if rest.starts_with(b"[[") && !rest.starts_with(b"[[[") {
                let inside = bracketed(rest)?;
                (self.block(inside, pattern.len() - rest.len() + 2, line)?, inside.len() + 4)
            } else {
                let length = next_opener(rest, 1);
                (Piece::Text(&rest[..length]), length)
            };
            self.patterns.pieces.push(piece);
            rest = &rest[length..];
        }
        Ok(())
    }

    fn regex(&mut self, rest: &'a [u8], is_group: bool) -> Result<(Piece<'a>, usize), Problem<'a>> {
        let end = find_bytes(rest, b"}}");
        let end = end.ok_or_else(|| Problem::at(rest, "found start of regex string with no end '}}'"))?;
        self.groups += usize::from(is_group);
        let text = &rest[2..end];
        let fragment = self.fragment(text).map_err(|error| invalid_regex(text, error))?;
        Ok((Piece::Regex { fragment, is_group }, end + 2))
    }

    /// Reads what stands between `[[` and `]]`, which is at `start` in its pattern.
    fn block(
        &mut self,
        text: &'a [u8],
        start: usize,
        line: &mut dyn FnMut() -> Option<usize>,
    ) -> Result<Piece<'a>, Refusal<'a>> {
        let mut rest = text;
        if eat(&mut rest, b"#") {
            return self.number(rest, Syntax::Full, line());
        }
        if let Some(blank) = text.iter().take_while(|&&byte| byte != b':').position(|&byte| is_blank(byte)) {
            return Err(Problem::at(&text[blank..], "unexpected whitespace").into());
        }
        let name = read_name(&mut rest).map_err(Problem::spaced)?;
        match (name.starts_with(b"@"), rest) {
            (false, []) => Ok(self.string_use(name, start)?),
            (false, [b':', expression @ ..]) => Ok(self.definition(name, expression)?),
            _ if rest.contains(&b':') => {
                Err(Problem::at(name, "invalid name in string variable definition").into())
            }
            (false, _) => Err(Problem::at(name, "invalid name in string variable use").into()),
            (true, _) => self.number(text, Syntax::Line, line()),
        }
    }

    fn definition(&mut self, name: &'a [u8], expression: &'a [u8]) -> Result<Piece<'a>, Problem<'a>> {
        let variable = self.patterns.names.declare_string(name)?;
        self.groups += 1;
        self.defined.push((variable, self.groups));
        let fragment =
            self.fragment_or_nothing(expression).map_err(|error| invalid_regex(expression, error))?;
        Ok(Piece::Define { variable, fragment })
    }

    fn string_use(&mut self, name: &'a [u8], start: usize) -> Result<Piece<'a>, Problem<'a>> {
        let (variable, _) = self.patterns.names.declare(name);
        match self.defined.iter().rfind(|(defined, _)| *defined == variable) {
            None => Ok(Piece::Use { variable, name: start..start + name.len() }),
            Some(&(_, group @ ..=9)) => Ok(Piece::BackReference { variable, group: group as u8 }),
            Some(_) => Err(Problem::at(name, "Can't back-reference more than 9 variables")),
        }
    }

    fn number(
        &mut self,
        text: &'a [u8],
        syntax: Syntax,
        line: Option<usize>,
    ) -> Result<Piece<'a>, Refusal<'a>> {
        self.known = FxHashMap::default();
        let block = Block::parse(text, syntax, line, &mut self.patterns.names).map_err(Refusal::spaced)?;
        if let Some(variable) = block.defines {
            self.patterns.names.declare_number(variable, block.format, line);
            self.groups += 1;
        }
        let wildcard = block.expression.is_none().then(|| self.fragment(block.format.wildcard().as_bytes()));
        let wildcard = wildcard.transpose().map_err(|error| invalid_regex(text, error))?;
        Ok(Piece::Number { block: Box::new(block), wildcard })
    }

    fn push_implied(&mut self, expression: &[u8]) {
        let fragment = self.fragment(expression).expect("the implied expressions are valid");
        self.patterns.pieces.push(Piece::Regex { fragment, is_group: false });
    }

    /// `[[NAME:]]` is valid, though `{{}}` is not.
    fn fragment_or_nothing(&mut self, text: &[u8]) -> Result<FragmentId, SyntaxError> {
        if text.is_empty() {
            self.patterns.fragments.push(Fragment::nothing());
            return Ok(self.patterns.fragments.len() as FragmentId - 1);
        }
        self.fragment(text)
    }

    fn fragment(&mut self, text: &[u8]) -> Result<FragmentId, SyntaxError> {
        let Patterns { fragments, fragment_ids, .. } = &mut self.patterns;
        let id = match fragment_ids.get(text) {
            Some(&id) => id,
            None => {
                fragments.push(Fragment::parse(text, self.options.ignore_case)?);
                *fragment_ids.entry(text.to_vec()).or_insert(fragments.len() as FragmentId - 1)
            }
        };
        self.groups += fragments[id as usize].groups;
        Ok(id)
    }
}

fn invalid_regex(place: &[u8], error: SyntaxError) -> Problem<'_> {
    Problem::at(place, format!("invalid regex: {error}"))
}

/// Where the first `{{` or `[[` at or after `from` is, or else the end.
fn next_opener(text: &[u8], mut from: usize) -> usize {
    while let Some(skipped) = memchr2(b'{', b'[', &text[from..]) {
        from += skipped + 1;
        if text.get(from) == text.get(from - 1) {
            return from - 1;
        }
    }
    text.len()
}

/// What lies between the `[[` that `text` starts with and its `]]`. Brackets nest in between.
fn bracketed(text: &[u8]) -> Result<&[u8], Refusal<'_>> {
    let (mut at, mut depth) = (2, 0_usize);
    while let Some(rest @ [byte, ..]) = text.get(at..) {
        match byte {
            b'\\' => at += 1,
            b'[' => depth += 1,
            b']' if depth > 0 => depth -= 1,
            b']' if rest.starts_with(b"]]") => return Ok(&text[2..at]),
            // This is the one mistake in a check file for which LLVM exits with 1.
            b']' => {
                let problems = vec![Problem::at(rest, "missing closing \"]\" for regex variable")];
                return Err(Refusal { problems, status: 1 });
            }
            _ => {}
        }
        at += 1;
    }
    Err(Problem::at(text, "Invalid substitution block, no ]] found").into())
}
