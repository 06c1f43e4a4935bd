//! Lines up the paragraphs of several reports, so that equal ones can share their checks.

use std::collections::{BTreeSet, HashMap};

use bstr::ByteSlice;

use crate::call::Call;

/// Lines between blank lines. An empty paragraph is a slot that a report has nothing for.
pub(super) type Paragraph<'a> = &'a [&'a [u8]];

/// One of the different paragraphs in a slot.
pub(super) struct Variant<'a> {
    pub(super) paragraph: Paragraph<'a>,
    /// The prefixes to check it under.
    pub(super) prefixes: BTreeSet<&'a str>,
    /// The calls that print it, and whose every prefix also belongs to a call that does not.
    pub(super) unchecked: Vec<usize>,
}

pub(super) fn paragraphs(report: &[u8]) -> Vec<Vec<&[u8]>> {
    let lines: Vec<_> = report.lines().collect();
    let mut paragraphs = Vec::new();
    let mut blanks = 0;
    for run in lines.chunk_by(|a, b| a.trim_ascii().is_empty() == b.trim_ascii().is_empty()) {
        if run[0].trim_ascii().is_empty() {
            blanks = run.len() + usize::from(!paragraphs.is_empty());
            continue;
        }
        // LLVM's script cuts at each pair of line ends, so a long gap takes up slots of its own.
        let gaps = (blanks / 2).saturating_sub(usize::from(!paragraphs.is_empty()));
        paragraphs.extend(std::iter::repeat_n(Vec::new(), gaps));
        // It also strips the blanks at a paragraph's end, so a ruler that ends in some equals one that does not.
        let (body, last) = run.split_at(run.len() - 1);
        paragraphs.push([body, &[last[0].trim_ascii_end()]].concat());
    }
    paragraphs
}

/// The variants of each slot, in order.
pub(super) fn line_up<'a>(calls: &[&'a Call], reports: &'a [Vec<Vec<&'a [u8]>>]) -> Vec<Vec<Variant<'a>>> {
    let mut distinct: Vec<Paragraph<'_>> = vec![&[]];
    let mut numbers = HashMap::from([(distinct[GAP], GAP)]);
    let mut columns: Vec<Vec<usize>> = Vec::new();
    for report in reports {
        let number = |paragraph: &'a Vec<&'a [u8]>| {
            *numbers.entry(paragraph).or_insert_with(|| {
                distinct.push(paragraph);
                distinct.len() - 1
            })
        };
        columns.push(report.iter().map(number).collect());
        while push_one_down(&mut columns, distinct.len()) {}
    }
    let slots = columns.iter().map(Vec::len).max().unwrap_or(0);
    let printed_at =
        |slot| columns.iter().map(|column| column.get(slot).copied().unwrap_or(GAP)).collect::<Vec<_>>();
    (0..slots).map(|slot| variants(calls, &printed_at(slot), &distinct)).collect()
}

/// The number of the empty paragraph.
const GAP: usize = 0;

/// Moves the first paragraph that another report has further down to that slot. Each moves once at most.
fn push_one_down(columns: &mut [Vec<usize>], distinct: usize) -> bool {
    let mut lowest = vec![0; distinct];
    let mut first_slot = vec![0; distinct];
    for column in &*columns {
        column.iter().enumerate().rev().for_each(|(slot, &paragraph)| first_slot[paragraph] = slot);
        column.iter().for_each(|&paragraph| lowest[paragraph] = lowest[paragraph].max(first_slot[paragraph]));
    }
    for column in columns {
        let can_move =
            |&slot: &usize| column[slot] != GAP && column[slot - 1] != GAP && slot < lowest[column[slot]];
        if let Some(slot) = (1..column.len()).find(can_move) {
            column.splice(slot..slot, vec![GAP; lowest[column[slot]] - slot]);
            return true;
        }
    }
    false
}

/// Groups the calls by the paragraph that each has `printed` in a slot, and gives each group the fewest prefixes.
fn variants<'a>(calls: &[&'a Call], printed: &[usize], distinct: &[Paragraph<'a>]) -> Vec<Variant<'a>> {
    let variant = |paragraph: usize| {
        let (inside, outside): (Vec<_>, Vec<_>) =
            (0..calls.len()).partition(|&call| printed[call] == paragraph);
        let fits = |prefix: &&str| !outside.iter().any(|&other| calls[other].uses(prefix));
        let fitting = |call: usize| calls[call].prefixes.iter().map(String::as_str).filter(fits);
        let for_all =
            fitting(inside[0]).filter(|prefix| inside.iter().all(|&call| calls[call].uses(prefix))).min();
        let chosen = |call: &usize| for_all.or_else(|| fitting(*call).min());
        Variant {
            paragraph: distinct[paragraph],
            prefixes: inside.iter().filter_map(chosen).collect(),
            unchecked: inside.iter().copied().filter(|call| chosen(call).is_none()).collect(),
        }
    };
    BTreeSet::from_iter(printed.iter().copied()).into_iter().map(variant).collect()
}
