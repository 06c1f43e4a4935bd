//! A pattern as a row of words and holes, with the current values filled in.

use crate::checks::{Check, Checks, Kind, Piece, Shape};
use crate::numeric::{Format, Syntax};
use crate::text::is_blank;
use crate::variables::Variable;
use crate::verify::Searcher;

/// The least part of a pattern that can be right or wrong.
#[derive(Debug)]
pub(super) struct Element {
    pub(super) wants: Wants,
    /// How the pattern spells it, unless it is plain text.
    pub(super) source: Option<Vec<u8>>,
    pub(super) defines: Option<(Variable, Option<Format>)>,
}

#[derive(Debug)]
pub(super) enum Wants {
    Text(Vec<u8>),
    Regex(Vec<u8>),
    /// What an earlier element of this pattern captures.
    Again(Variable),
    /// Anything, for want of a value.
    Unknown,
}

impl Element {
    /// Its value where it has one, and otherwise its spelling.
    pub(super) fn shown(&self) -> &[u8] {
        match &self.wants {
            Wants::Text(text) => text,
            _ => self.source.as_deref().unwrap_or_default(),
        }
    }
}

pub(super) fn elements<'a>(check: &Check<'a>, checks: &Checks<'a>, searcher: &Searcher<'a>) -> Vec<Element> {
    let patterns = &checks.patterns;
    let pieces = match patterns.pieces(&check.shape) {
        _ if matches!(check.shape, Shape::Text) => return words(check.text).collect(),
        _ if check.kind == Kind::Empty => &[],
        [_, written @ .., _] if is_anchored(check, checks) => written,
        pieces => pieces,
    };
    let mut elements = Vec::new();
    for piece in pieces {
        let regex = |id| &patterns.fragment(id).text[..];
        let name = |variable| patterns.names.name(variable);
        let filled =
            || searcher.filling(check, piece).and_then(Result::ok).map_or(Wants::Unknown, Wants::Text);
        let (wants, source) = match *piece {
            Piece::Text(text) => {
                elements.extend(words(text));
                continue;
            }
            Piece::Regex { fragment, .. } => {
                (Wants::Regex(regex(fragment).to_vec()), [b"{{", regex(fragment), b"}}"].concat())
            }
            Piece::Define { variable, fragment } => (
                Wants::Regex(regex(fragment).to_vec()),
                [b"[[", name(variable), b":", regex(fragment), b"]]"].concat(),
            ),
            Piece::Use { variable, .. } => (filled(), [b"[[", name(variable), b"]]"].concat()),
            Piece::BackReference { variable, .. } => {
                (Wants::Again(variable), [b"[[", name(variable), b"]]"].concat())
            }
            Piece::Number { ref block, wildcard } => {
                let opener = if block.syntax == Syntax::Line { "[[" } else { "[[#" };
                let wants = wildcard.map_or_else(filled, |id| Wants::Regex(regex(id).to_vec()));
                (wants, [opener.as_bytes(), block.text, b"]]"].concat())
            }
        };
        elements.push(Element { wants, source: Some(source), defines: piece.defines() });
    }
    elements
}

/// Whether `--match-full-lines` applies to the check.
pub(super) fn is_anchored(check: &Check<'_>, checks: &Checks<'_>) -> bool {
    checks.options.match_full_lines && check.kind != Kind::Not && !check.is_literal
}

fn words(mut text: &[u8]) -> impl Iterator<Item = Element> {
    std::iter::from_fn(move || {
        let word = text.split_off(..word_length(text)).filter(|word| !word.is_empty())?;
        Some(Element { wants: Wants::Text(word.to_vec()), source: None, defines: None })
    })
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The length of the word, the run of blanks or the single other byte that `text` starts with.
pub(super) fn word_length(text: &[u8]) -> usize {
    let is_like = match text.first() {
        Some(&first) if is_word_byte(first) => is_word_byte,
        Some(&first) if is_blank(first) => is_blank,
        _ => return text.len().min(1),
    };
    text.iter().take_while(|&&byte| is_like(byte)).count()
}
