//! LLVM's guess at the place that a failed check was meant to match.

use crate::checks::{Check, Patterns, Shape};
use crate::verify::spell;

/// How much input is looked at, and how much of it times the pattern's length.
const WINDOW: usize = 4096;
const MOST_CELLS: usize = WINDOW * 2048;
/// A guess that needs this many edits is no guess.
const TOO_FAR: usize = 50;

/// The offset in `input` that is fewest edits from the pattern, as spelt with its values left out.
/// A line further on costs a hundredth of an edit. The very start is not worth pointing to.
pub(super) fn intended_match(check: &Check<'_>, patterns: &Patterns<'_>, input: &[u8]) -> Option<usize> {
    let pattern = match check.shape {
        Shape::Text => check.text.to_vec(),
        _ => spell(check, patterns, |_, _| {}).0,
    };
    let window = &input[..input.len().min(WINDOW)];
    if window.len() * pattern.len() > MOST_CELLS {
        return None;
    }
    let (mut best, mut best_score, mut lines) = (None, TOO_FAR as f64, 0_u32);
    let mut row = Vec::new();
    for (at, &byte) in window.iter().enumerate() {
        lines += u32::from(byte == b'\n');
        if matches!(byte, b' ' | b'\t') {
            continue;
        }
        let candidate = &input[at..input.len().min(at + pattern.len())];
        let candidate = &candidate[..memchr::memchr(b'\n', candidate).unwrap_or(candidate.len())];
        let Some(edits) = edits_within(candidate, &pattern, best_score as usize, &mut row) else {
            continue;
        };
        let score = edits as f64 + f64::from(lines) / 100.0;
        if score < best_score {
            (best, best_score) = (Some(at), score);
        }
    }
    best.filter(|&at| at > 0)
}

/// The Levenshtein distance, if it is at most `most`. Only a band around the diagonal is computed.
fn edits_within(from: &[u8], to: &[u8], most: usize, row: &mut Vec<usize>) -> Option<usize> {
    if from.len().abs_diff(to.len()) > most {
        return None;
    }
    row.clear();
    row.extend(0..=to.len());
    for (done, &byte) in from.iter().enumerate() {
        let band = done.saturating_sub(most)..to.len().min(done + most + 1);
        // Left of the band, this stands for a distance that is too great anyway.
        let mut diagonal = std::mem::replace(&mut row[band.start], done + 1);
        let mut least = done + 1;
        for index in band {
            let edits = (diagonal + usize::from(byte != to[index])).min(row[index].min(row[index + 1]) + 1);
            diagonal = std::mem::replace(&mut row[index + 1], edits);
            least = least.min(edits);
        }
        if least > most {
            return None;
        }
    }
    Some(row[to.len()]).filter(|&edits| edits <= most)
}
