//! The `mca` style, with the output of LLVM's `update_mca_test_checks.py`.
//!
//! A report is a series of paragraphs. Those that several RUN lines print are lined up in one slot
//! and checked once; where they differ in some lines only, just those lines are checked apart.

mod slots;

use std::collections::BTreeSet;

use bstr::ByteSlice;

use self::slots::{Paragraph, Variant};
use super::escape::defuse;
use super::sharing::conflict;
use super::{Directive, Job};
use crate::findings::{Finding, Findings};
use crate::text::{Line, end_paragraph, join, trim_end};

/// A line of output under a prefix.
type Check<'a> = (&'a str, &'a [u8]);

pub(super) fn generate(job: &Job<'_>, findings: &mut Findings) -> Result<Vec<Line>, Finding> {
    let prefixes = job.prefixes();
    let (mut lines, hand_written) = without_checks(job, &prefixes, findings);
    let universal = prefixes.iter().copied().find(|prefix| job.calls.iter().all(|call| call.uses(prefix)));
    let width = prefixes.iter().map(|prefix| prefix.len()).max().unwrap_or(0);

    let reports: Vec<_> = job.calls.iter().map(|call| slots::paragraphs(&call.input)).collect();
    let mut unused = &prefixes - &hand_written;
    for variants in slots::line_up(job.calls, &reports) {
        refuse_unchecked(job, &variants)?;
        for mut checks in arrange(&variants, universal) {
            checks.retain(|(prefix, _)| !hand_written.contains(prefix));
            checks.iter().for_each(|(prefix, _)| _ = unused.remove(prefix));
            end_paragraph(&mut lines);
            write(&mut lines, &checks, universal, width);
        }
    }
    if let Some(prefix) = unused.first() {
        let line = job.calls.iter().find(|call| call.uses(prefix)).map_or(0, |call| call.line);
        let cause =
            format!("no output needs the prefix {prefix}, and FileCheck refuses an unused one: remove it");
        return Err(Finding::new(line, cause));
    }
    trim_end(&mut lines);
    Ok(lines)
}

/// The test less its generated checks, and the prefixes that a NOT shows to be written by hand.
fn without_checks<'a>(
    job: &Job<'a>,
    prefixes: &BTreeSet<&str>,
    findings: &mut Findings,
) -> (Vec<Line>, BTreeSet<&'a str>) {
    let directives: Vec<_> =
        job.lines.iter().map(|line| Directive::in_comment(&line.text, prefixes)).collect();
    let mut hand_written = BTreeSet::new();
    for (line, directive) in job.lines.iter().zip(&directives) {
        if let Some(Directive { prefix, suffix: "-NOT", .. }) = directive
            && hand_written.insert(*prefix)
        {
            findings.warn(
                line.number,
                format!("the checks of {prefix} are left as they are, since they hold a NOT"),
            );
        }
    }
    let mut kept = Vec::<Line>::new();
    for ((line, directive), disabled) in job.lines.iter().zip(&directives).zip(job.disabled) {
        let is_generated =
            directive.as_ref().is_some_and(|directive| !hand_written.contains(directive.prefix));
        let is_second_blank = line.is_blank() && kept.last().is_none_or(Line::is_blank);
        if *disabled || !is_generated && !is_second_blank {
            kept.push(line.reindented(2));
        }
    }
    (kept, hand_written)
}

fn refuse_unchecked(job: &Job<'_>, variants: &[Variant<'_>]) -> Result<(), Finding> {
    let unchecked =
        variants.iter().filter(|variant| !variant.paragraph.is_empty() && !variant.unchecked.is_empty());
    let Some(first) = unchecked.clone().next() else { return Ok(()) };
    let subject = format!("the part that starts with '{}'", first.paragraph[0].trim_ascii().as_bstr());
    let groups: Vec<_> = unchecked.map(|variant| variant.unchecked.clone()).collect();
    Err(Finding::new(job.calls[first.unchecked[0]].line, conflict(&subject, job.calls, &groups)))
}

/// A slot's checks: one paragraph that shares what it can, or else one for each prefix.
fn arrange<'a>(variants: &[Variant<'a>], universal: Option<&'a str>) -> Vec<Vec<Check<'a>>> {
    let mut apart: Vec<(&str, Paragraph<'_>)> = variants
        .iter()
        .flat_map(|variant| variant.prefixes.iter().map(|prefix| (*prefix, variant.paragraph)))
        .collect();
    apart.sort_by_key(|(prefix, _)| *prefix);
    let lines_apart = |rows: std::ops::Range<usize>| {
        apart
            .iter()
            .flat_map(move |(prefix, paragraph)| paragraph[rows.clone()].iter().map(|line| (*prefix, *line)))
    };

    let first = variants[0].paragraph;
    let is_common = |row: &usize| variants.iter().all(|variant| variant.paragraph[*row] == first[*row]);
    let are_parallel =
        variants.len() > 1 && variants.iter().all(|variant| variant.paragraph.len() == first.len());
    let Some(universal) = universal.filter(|_| are_parallel && is_common(&0)) else {
        return apart
            .iter()
            .map(|(prefix, lines)| lines.iter().map(|line| (*prefix, *line)).collect())
            .collect();
    };
    let (mut checks, mut differing_from) = (Vec::new(), 0);
    for row in (0..first.len()).filter(is_common) {
        checks.extend(lines_apart(differing_from..row));
        checks.push((universal, first[row]));
        differing_from = row + 1;
    }
    checks.extend(lines_apart(differing_from..first.len()));
    vec![checks]
}

/// Writes one paragraph. Only single lines of different prefixes stand together, where they are easy to compare.
fn write(lines: &mut Vec<Line>, checks: &[Check<'_>], universal: Option<&str>, width: usize) {
    let mut suffix = ":     ";
    let mut previous: &[Check<'_>] = &[];
    for run in checks.chunk_by(|a, b| a.0 == b.0) {
        let prefix = run[0].0;
        if previous.len() > 1 || previous.iter().chain(run).any(|(prefix, _)| Some(*prefix) == universal) {
            end_paragraph(lines);
        }
        let padding = " ".repeat(1 + width - prefix.len());
        for (_, output) in run {
            lines.push(Line::new(join!["# ", prefix, suffix, padding, defuse(output.trim_ascii_end())]));
            suffix = "-NEXT:";
        }
        previous = run;
    }
}
