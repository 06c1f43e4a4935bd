//! Finding the directives of a check file.

use std::ops::Range;

use memchr::memchr2;
use memchr::memmem::Finder;

use crate::problem::Problem;
use crate::text::{eat, skip_blanks, take_while, trim_end};

/// What a directive's suffix asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// No suffix, or `-COUNT-1`: a match anywhere after the last.
    Plain,
    /// `-COUNT-n`, with `n` over 1: that many matches.
    Count(u32),
    /// `-NEXT`: a match on the line after the last.
    Next,
    /// `-SAME`: a match on the line of the last.
    Same,
    /// `-EMPTY`: an empty line after the last match.
    Empty,
    /// `-NOT`: no match between the matches around it.
    Not,
    /// `-DAG`: a match in any order with its neighbours of this kind.
    Dag,
    /// `-LABEL`: a match that divides the input into blocks.
    Label,
}

impl Kind {
    /// The kinds whose suffix is one word.
    pub const NAMED: [Self; 6] = [Self::Next, Self::Label, Self::Not, Self::Same, Self::Dag, Self::Empty];

    /// Whether its line is fixed by the match before it.
    pub fn follows_on(self) -> bool {
        matches!(self, Self::Next | Self::Same | Self::Empty)
    }

    /// The suffix with its dash, and without a count.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Count(_) => "-COUNT",
            Self::Next => "-NEXT",
            Self::Same => "-SAME",
            Self::Empty => "-EMPTY",
            Self::Not => "-NOT",
            Self::Dag => "-DAG",
            Self::Label => "-LABEL",
        }
    }
}

/// A directive, as it stands in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive<'a> {
    /// Its check prefix.
    pub prefix: &'a str,
    /// What its suffix asks for.
    pub kind: Kind,
    /// Whether it has the `{LITERAL}` modifier.
    pub is_literal: bool,
    /// From the prefix to the end of the line, without the line break.
    pub span: Range<usize>,
    /// The end of the colon.
    pub body: usize,
    /// The pattern, without the blanks around it.
    pub pattern: Range<usize>,
}

/// The directives that FileCheck would see in `text`, in order. Malformed ones are left out.
pub fn directives<'a, S: AsRef<str>>(
    text: &'a [u8],
    check_prefixes: &'a [S],
    comment_prefixes: &'a [S],
) -> Vec<Directive<'a>> {
    Scanner::new(text, check_prefixes, comment_prefixes).flatten().collect()
}

struct Prefix<'a> {
    name: &'a str,
    is_comment: bool,
    finder: Finder<'a>,
    /// Its first occurrence at or after some earlier position of the scan.
    next: Option<usize>,
}

/// Yields each directive, or the complaint about a malformed one.
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    /// Longest first, since only the longest prefix at a place is tried.
    prefixes: Vec<Prefix<'a>>,
    /// The end of the last thing that looked like a directive.
    pub(super) position: usize,
}

/// What follows a check prefix.
enum Head {
    Valid(Kind, bool),
    Malformed(&'static str),
    Prose,
}

impl<'a> Scanner<'a> {
    pub(super) fn new<S: AsRef<str>>(text: &'a [u8], checks: &'a [S], comments: &'a [S]) -> Self {
        let all = checks.iter().map(|name| (name, false)).chain(comments.iter().map(|name| (name, true)));
        let mut prefixes: Vec<_> = all
            .filter(|(name, _)| !name.as_ref().is_empty())
            .map(|(name, is_comment)| {
                let finder = Finder::new(name.as_ref());
                Prefix { name: name.as_ref(), is_comment, next: finder.find(text), finder }
            })
            .collect();
        prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.name.len()));
        Self { text, prefixes, position: 0 }
    }

    fn next_prefix(&mut self) -> Option<(usize, &'a str, bool)> {
        let (text, from) = (self.text, self.position);
        let found = self.prefixes.iter_mut().filter_map(|prefix| {
            if prefix.next? < from {
                prefix.next = prefix.finder.find(&text[from..]).map(|at| from + at);
            }
            Some((prefix.next?, prefix.name, prefix.is_comment))
        });
        found.min_by_key(|&(start, ..)| start)
    }

    fn offset(&self, rest: &[u8]) -> usize {
        self.text.len() - rest.len()
    }

    /// Moves past the line that `rest` starts in, and gives the rest of that line.
    fn take_line(&mut self, rest: &'a [u8]) -> &'a [u8] {
        let line = &rest[..memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        self.position = self.offset(rest) + line.len();
        line
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Result<Directive<'a>, Problem<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (start, prefix, is_comment) = self.next_prefix()?;
            let mut after_prefix = &self.text[start + prefix.len()..];
            let mut rest = after_prefix;
            let starts_word = !self.text[..start].last().copied().is_some_and(is_word_byte);
            if starts_word && is_comment && rest.starts_with(b":") {
                self.take_line(rest);
                continue;
            }
            let head = if starts_word && !is_comment { read_head(&mut rest) } else { Head::Prose };
            if matches!(head, Head::Prose) {
                take_while(&mut after_prefix, is_word_byte);
                self.position = self.offset(after_prefix);
                continue;
            }
            let body = self.offset(rest);
            let mut pattern = self.take_line(rest);
            return Some(match head {
                Head::Valid(kind, is_literal) if !after_prefix.starts_with(b"_") => {
                    skip_blanks(&mut pattern);
                    let first = self.position - pattern.len();
                    let pattern = first..first + trim_end(pattern).len();
                    Ok(Directive { prefix, kind, is_literal, span: start..self.position, body, pattern })
                }
                Head::Malformed(message) if !after_prefix.starts_with(b"_") => {
                    let place = if rest.is_empty() { after_prefix } else { rest };
                    Err(Problem::quoting(place, message, prefix.as_bytes()))
                }
                _ => {
                    let spelling = &self.text[start..body];
                    Err(Problem::quoting(spelling, "misspelled directive '{}'", spelling))
                }
            });
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

/// Reads from the end of a prefix to the end of its colon. `_` stands in for the first dash.
fn read_head(rest: &mut &[u8]) -> Head {
    let mut kind = Kind::Plain;
    if eat(rest, b"-") || eat(rest, b"_") {
        if eat(rest, b"COUNT-") {
            match read_count(rest) {
                Some(1) => {}
                Some(count) => kind = Kind::Count(count),
                None => return Head::Malformed("invalid count in -COUNT specification on prefix '{}'"),
            }
        } else {
            let suffixes = *rest;
            let Some(named) = read_suffix(rest) else {
                return Head::Prose;
            };
            kind = named;
            if eat(rest, b"-") {
                let is_not_combination = match (kind, read_suffix(rest)) {
                    (Kind::Not, Some(other)) | (other, Some(Kind::Not)) => {
                        !matches!(other, Kind::Not | Kind::Label)
                    }
                    _ => false,
                };
                if !is_not_combination || !rest.starts_with(b":") {
                    return Head::Prose;
                }
                *rest = suffixes;
                return Head::Malformed("unsupported -NOT combo on prefix '{}'");
            }
        }
    }
    match eat(rest, b":") {
        true => Head::Valid(kind, false),
        false if read_modifiers(rest) => Head::Valid(kind, true),
        false => Head::Prose,
    }
}

fn read_suffix(rest: &mut &[u8]) -> Option<Kind> {
    Kind::NAMED.into_iter().find(|kind| eat(rest, &kind.suffix().as_bytes()[1..]))
}

/// Steps past any number that fits 64 bits, since LLVM's complaint about a bad count points there.
fn read_count(rest: &mut &[u8]) -> Option<u32> {
    let mut tail = *rest;
    eat(&mut tail, b"-");
    take_while(&mut tail, |byte| byte.is_ascii_digit());
    let count: i64 = String::from_utf8_lossy(&rest[..rest.len() - tail.len()]).parse().ok()?;
    *rest = tail;
    let is_valid = (1..=i64::from(i32::MAX)).contains(&count) && matches!(tail, [b':' | b'{', ..]);
    u32::try_from(count).ok().filter(|_| is_valid)
}

/// Reads `{LITERAL}:`, the only list of modifiers that there is, though it may repeat itself.
fn read_modifiers(rest: &mut &[u8]) -> bool {
    let is_space = |byte| matches!(byte, b' ' | b'\t'..=b'\r');
    let mut separator = b"{";
    while eat(rest, separator) {
        take_while(rest, is_space);
        if !eat(rest, b"LITERAL") {
            return false;
        }
        take_while(rest, is_space);
        separator = b",";
    }
    separator == b"," && eat(rest, b"}:")
}
