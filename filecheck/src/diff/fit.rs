//! Fitting a failed pattern to one line with the fewest changes of words.
//!
//! The fit says which words differ, what the pattern's definitions would have captured, and how
//! the pattern would have to read.

use std::ops::Range;

use backlit_tool::Cancel;

use super::template::{Element, Wants, is_word_byte, word_length};
use crate::regex::Regex;
use crate::text::is_blank;

/// Past these sizes, the whole line counts as changed.
const MOST_CELLS: usize = 1 << 22;
const MOST_BYTES: usize = 8192;

/// What edits cost. Replacing a word beats dropping it, and a hole or a value is given up last.
const REPLACE: u32 = 19;
const ADD_OR_DROP: u32 = 20;
const ADD_OR_DROP_BLANK: u32 = 8;
/// A blank inside a hole costs more than adding it, but less than adding it with a word.
const SPAN_BLANK: u32 = 19;
const GIVE_UP_HOLE: u32 = 25;

/// One step through a pattern and a line.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    /// The element's index, unless the step only adds text.
    pub(super) element: Option<usize>,
    /// The part of the line, which is empty if the step only drops an element.
    pub(super) span: Range<usize>,
    pub(super) is_kept: bool,
}

/// The steps that turn `elements` into a part of `line`, or into all of it if `is_anchored`.
pub(super) fn fit(
    elements: &mut [Element],
    line: &[u8],
    is_anchored: bool,
    ignore_case: bool,
    cancel: &Cancel,
) -> Vec<Edit> {
    if line.len() > MOST_BYTES || (elements.len() + 1) * (line.len() + 1) > MOST_CELLS {
        let dropped =
            (0..elements.len()).map(|index| Edit { element: Some(index), span: 0..0, is_kept: false });
        return dropped.chain([Edit { element: None, span: 0..line.len(), is_kept: false }]).collect();
    }
    let edits = cheapest(elements, line, is_anchored, ignore_case, cancel);
    // A first fit shows what is captured, and a second holds the back-references to it.
    let mut has_learnt = false;
    for index in 0..elements.len() {
        let Wants::Again(variable) = elements[index].wants else { continue };
        let definition =
            elements[..index].iter().rposition(|earlier| earlier.defines == Some((variable, None)));
        if let Some(edit) = edits.iter().find(|edit| edit.is_kept && edit.element == definition) {
            elements[index].wants = Wants::Text(line[edit.span.clone()].to_vec());
            has_learnt = true;
        }
    }
    if has_learnt { cheapest(elements, line, is_anchored, ignore_case, cancel) } else { edits }
}

/// The cheapest way found so far to have used some elements and some bytes.
#[derive(Clone, Copy)]
struct Cell {
    cost: u32,
    /// The cell before it, unless the fit starts here.
    from: Option<u32>,
    is_kept: bool,
}

fn cheapest(
    elements: &[Element],
    line: &[u8],
    is_anchored: bool,
    ignore_case: bool,
    cancel: &Cancel,
) -> Vec<Edit> {
    // Bytes cost least in a hole, so holes reach for the line's ends, but seldom across a blank.
    let mut blanks_before = vec![0];
    blanks_before.extend(line.iter().scan(0, |count, &byte| {
        *count += u32::from(is_blank(byte));
        Some(*count)
    }));
    let blanks = |span: &Range<usize>| blanks_before[span.end] - blanks_before[span.start];
    let in_hole = |span: Range<usize>| span.len() as u32 + SPAN_BLANK * blanks(&span);
    let unmatched = |span: &Range<usize>| 2 * span.len() as u32;
    let margins = line.len() - line.trim_ascii_start().len()..line.trim_ascii_end().len();
    let skipped = |span: Range<usize>| {
        let inner = span.start.max(margins.start)..span.end.min(margins.end);
        if inner.is_empty() { 0 } else { unmatched(&inner) + SPAN_BLANK * blanks(&inner) }
    };
    let may_skip = |span: Range<usize>| !is_anchored || span.len() as u32 == blanks(&span);

    let width = line.len() + 1;
    let mut cells = vec![Cell { cost: u32::MAX, from: None, is_kept: false }; (elements.len() + 1) * width];
    let word_starts =
        std::iter::successors(Some(0), |&at| (at < line.len()).then(|| at + word_length(&line[at..])));
    word_starts.filter(|&at| may_skip(0..at)).for_each(|at| cells[at].cost = skipped(0..at));

    for row in 0..=elements.len() {
        let element = elements.get(row);
        let mut regex = match element.map(|element| &element.wants) {
            Some(Wants::Regex(text)) => {
                Regex::new(&[b"(", &text[..], b")"].concat(), ignore_case).ok().flatten()
            }
            _ => None,
        };
        for at in 0..width {
            let (here, cost) = (row * width + at, cells[row * width + at].cost);
            if cost == u32::MAX {
                continue;
            }
            let mut reach = |row: usize, end: usize, extra: u32, is_kept| {
                let cell = &mut cells[row * width + end];
                if cost + extra < cell.cost {
                    *cell = Cell { cost: cost + extra, from: Some(here as u32), is_kept };
                }
            };
            let word = at..at + word_length(&line[at..]);
            let is_gap = line.get(at).is_none_or(|&byte| is_blank(byte));
            if is_anchored || (1..elements.len()).contains(&row) {
                reach(
                    row,
                    word.end,
                    unmatched(&word) + if is_gap { ADD_OR_DROP_BLANK } else { ADD_OR_DROP },
                    false,
                );
            }
            let Some(element) = element else { continue };
            match (&element.wants, &mut regex) {
                (Wants::Text(text), _) => {
                    let found = &line[at..line.len().min(at + text.len())];
                    if found == text || (ignore_case && found.eq_ignore_ascii_case(text)) {
                        reach(row + 1, at + text.len(), 0, true);
                    }
                }
                (_, Some(regex)) => {
                    let ends = regex.ends(line, at, cancel).unwrap_or_default();
                    ends.into_iter().for_each(|end| reach(row + 1, end, in_hole(at..end), true));
                }
                _ => (at..width).for_each(|end| reach(row + 1, end, in_hole(at..end), true)),
            }
            let reluctance = if element.source.is_some() { GIVE_UP_HOLE } else { 0 };
            let wants_gap = element.source.is_none() && element.shown().iter().all(|&byte| is_blank(byte));
            if wants_gap == is_gap && !word.is_empty() {
                reach(row + 1, word.end, reluctance + REPLACE + unmatched(&word), false);
            }
            reach(row + 1, at, reluctance + if wants_gap { ADD_OR_DROP_BLANK } else { ADD_OR_DROP }, false);
        }
    }

    let last_row = elements.len() * width;
    let total = |&at: &usize| cells[last_row + at].cost.saturating_add(skipped(at..line.len()));
    let mut here =
        last_row + (0..width).filter(|&at| may_skip(at..line.len())).min_by_key(total).unwrap_or(0);
    let mut edits = Vec::new();
    while let Cell { from: Some(from), is_kept, .. } = cells[here] {
        let from = from as usize;
        let element = (from / width < here / width).then_some(from / width);
        edits.push(Edit { element, span: from % width..here % width, is_kept });
        here = from;
    }
    edits.reverse();
    edits
}

/// A text with its changed words marked.
#[derive(Clone, Debug, Default)]
pub(super) struct Marked {
    pub(super) text: Vec<u8>,
    pub(super) marks: Vec<Range<usize>>,
}

impl Marked {
    /// The pattern with its values filled in.
    pub(super) fn expected(elements: &[Element], edits: &[Edit]) -> Self {
        let (mut text, mut spans) = (Vec::new(), Vec::new());
        for element in elements {
            text.extend_from_slice(element.shown());
            spans.push(text.len() - element.shown().len()..text.len());
        }
        let changed =
            edits.iter().filter(|edit| !edit.is_kept).filter_map(|edit| Some(spans[edit.element?].clone()));
        Self::new(text, changed)
    }

    pub(super) fn actual(line: &[u8], edits: &[Edit]) -> Self {
        Self::new(line.to_vec(), edits.iter().filter(|edit| !edit.is_kept).map(|edit| edit.span.clone()))
    }

    /// Widens each of the `changed` spans, which come in order, to whole words.
    fn new(text: Vec<u8>, changed: impl Iterator<Item = Range<usize>>) -> Self {
        let splits_word = |at: usize| {
            at > 0 && is_word_byte(text[at - 1]) && text.get(at).is_some_and(|&byte| is_word_byte(byte))
        };
        let mut marks: Vec<Range<usize>> = Vec::new();
        for span in changed.filter(|span| !span.is_empty()) {
            let start = (0..=span.start).rfind(|&at| !splits_word(at)).unwrap_or(0);
            let end = (span.end..).find(|&at| !splits_word(at)).unwrap_or(span.end);
            match marks.last_mut() {
                Some(last) if start <= last.end => last.end = end,
                _ => marks.push(start..end),
            }
        }
        Self { text, marks }
    }
}

/// The pattern with the line's words in place of those that differ. The rest keeps its spelling.
pub(super) fn rewritten(elements: &[Element], line: &[u8], edits: &[Edit], is_literal: bool) -> Vec<u8> {
    let (mut pattern, mut text) = (Vec::new(), Vec::new());
    for edit in edits {
        match edit.element.filter(|_| edit.is_kept).map(|index| &elements[index]) {
            Some(Element { source: Some(source), .. }) => {
                write_text(&std::mem::take(&mut text), source.starts_with(b"{"), &mut pattern);
                pattern.extend_from_slice(source);
            }
            Some(word) => text.extend_from_slice(word.shown()),
            None => text.extend_from_slice(&line[edit.span.clone()]),
        }
    }
    if is_literal {
        return text;
    }
    write_text(&text, false, &mut pattern);
    pattern
}

/// Writes text so that no part of it opens a block, not even with a `{` that follows.
fn write_text(mut text: &[u8], precedes_brace: bool, pattern: &mut Vec<u8>) {
    while let [byte, rest @ ..] = text {
        // An escaped `[` starts with a brace too.
        let next = if rest.starts_with(b"[[") && *byte == b'{' { Some(byte) } else { rest.first() };
        match (byte, next.or(precedes_brace.then_some(&b'{'))) {
            (b'{', Some(b'{')) => pattern.extend_from_slice(b"{{[{]}}"),
            (b'[', Some(b'[')) => pattern.extend_from_slice(br"{{\[}}"),
            _ => pattern.push(*byte),
        }
        text = rest;
    }
}
