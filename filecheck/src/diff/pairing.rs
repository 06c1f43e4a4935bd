//! Pairing failed checks with the lines that they most resemble, keeping both in order.

use super::template::{Element, Wants};
use crate::checks::Kind;

/// The pairs of neighbouring bytes in a text, hashed into a small set.
#[derive(Clone, Copy, Default)]
pub(super) struct Signature {
    bits: Bits,
    /// How many of the bits are set. It is kept, since each signature is compared with many.
    size: u32,
}

type Bits = [u64; 16];

fn count(bits: Bits) -> u32 {
    bits.iter().map(|word| word.count_ones()).sum()
}

impl Signature {
    pub(super) fn of_line(text: &[u8]) -> Self {
        let mut signature = Self::default();
        signature.add(&[b" ", text.trim_ascii(), b" "].concat());
        if text.is_empty() { Self::default() } else { signature }
    }

    pub(super) fn of_pattern(elements: &[Element]) -> Self {
        let mut signature = Self::default();
        for run in elements.split(|element| !matches!(element.wants, Wants::Text(_))) {
            match run.iter().map(Element::shown).collect::<Vec<_>>().concat()[..] {
                // A lone `}` has no pair of its own.
                [byte] if elements.len() == 1 => signature.add(&[b' ', byte, b' ']),
                ref text => signature.add(text),
            }
        }
        signature
    }

    pub(super) fn union(self, other: Self) -> Self {
        let bits = std::array::from_fn(|index| self.bits[index] | other.bits[index]);
        Self { bits, size: count(bits) }
    }

    fn add(&mut self, text: &[u8]) {
        for pair in text.windows(2) {
            let key = u32::from(pair[0].to_ascii_lowercase()) << 8 | u32::from(pair[1].to_ascii_lowercase());
            let bit = key.wrapping_mul(0x9e37_79b1) >> 22;
            let (word, mask) = (&mut self.bits[bit as usize / 64], 1 << (bit % 64));
            self.size += u32::from(*word & mask == 0);
            *word |= mask;
        }
    }

    /// From 0 to 1: mostly how much of the pattern the line has, and a little the other way round.
    /// A line that has all of it scores over 2, so that two near pairs do not outweigh a match.
    fn likeness(&self, line: &Self) -> f32 {
        let shared = count(std::array::from_fn(|index| self.bits[index] & line.bits[index])) as f32;
        let (wanted, offered) = (self.size as f32, line.size as f32);
        let whole = if shared == wanted && wanted > 0.0 { 1.25 } else { 0.0 };
        whole + 0.75 * shared / wanted.max(1.0) + 0.25 * shared / offered.max(1.0)
    }
}

/// What a pair is worth. A NEXT has to be somewhere, so it takes even a line that is unlike it.
fn gain(kind: Kind, pattern: &Signature, line: &Signature) -> f32 {
    let is_empty = line.size == 0;
    match kind {
        Kind::Empty if is_empty => 0.5,
        _ if is_empty || kind == Kind::Empty => -1.0,
        Kind::Next => 0.1 + pattern.likeness(line),
        _ => pattern.likeness(line) - 0.4,
    }
}

/// What it costs to pass over a line before a check that allows none. For the other checks it only
/// favours the nearer of two equal lines.
fn toll(kind: Kind) -> f32 {
    if matches!(kind, Kind::Next | Kind::Empty) { 0.01 } else { 1e-6 }
}

#[derive(Clone, Copy)]
enum Move {
    Pair,
    DropCheck,
    SkipLine,
}

/// For each check, the index of its line.
pub(super) fn pair(checks: &[(Kind, Signature)], lines: &[Signature]) -> Vec<Option<usize>> {
    // Working from the ends, `best[line]` is the most that the checks from here on can gain.
    let mut best = vec![0.0; lines.len() + 1];
    let mut moves = vec![Move::DropCheck; checks.len() * lines.len()];
    for (row, (kind, pattern)) in checks.iter().enumerate().rev() {
        let mut diagonal = 0.0;
        for (column, line) in lines.iter().enumerate().rev() {
            let choices = [
                (best[column + 1] - toll(*kind), Move::SkipLine),
                (best[column], Move::DropCheck),
                (diagonal + gain(*kind, pattern, line), Move::Pair),
            ];
            let (score, choice) =
                choices.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(choices[0]);
            diagonal = std::mem::replace(&mut best[column], score);
            moves[row * lines.len() + column] = choice;
        }
    }
    let mut column = 0;
    let place = |row: usize| {
        while column < lines.len() {
            match moves[row * lines.len() + column] {
                Move::DropCheck => break,
                Move::SkipLine => column += 1,
                Move::Pair => {
                    column += 1;
                    return Some(column - 1);
                }
            }
        }
        None
    };
    (0..checks.len()).map(place).collect()
}

/// The index of the line that a check most resembles, if it resembles any.
pub(super) fn nearest(pattern: Signature, lines: &[Signature]) -> Option<usize> {
    pair(&[(Kind::Plain, pattern)], lines)[0]
}
