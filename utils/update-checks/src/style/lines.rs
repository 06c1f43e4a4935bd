//! The `lines` style: every line of any tool's output, checked at the end of the test.

use std::collections::BTreeSet;

use bstr::{BString, ByteSlice};

use super::sharing::{Preference, Subject, share};
use super::{Directive, Escaper, Job};
use crate::call::Call;
use crate::findings::{Finding, Findings};
use crate::text::{Line, end_paragraph, join, trim_end};

/// A directive's suffix and pattern.
pub(super) type Check = (&'static str, BString);

pub(super) fn generate(job: &Job<'_>, findings: &mut Findings) -> Result<Vec<Line>, Finding> {
    let (mut lines, checked_by) = without_checks(job, 0..job.lines.len())?;
    let escaper = Escaper::new(job.paths, job.prefixes());
    let outputs = job.calls.iter().map(|call| checks_of(call, job, &escaper).map(Some));
    let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
    let subject = Subject { name: "the output".into(), line: job.calls[0].line, checked_by: &checked_by };
    append_checks(&mut lines, job, &outputs, &subject, findings);
    Ok(lines)
}

fn checks_of(call: &Call, job: &Job<'_>, escaper: &Escaper) -> Result<Vec<Check>, Finding> {
    refuse_echo(call, job)?;
    if call.input.contains(&0) {
        return Err(Finding::new(call.line, "the output is not text: it holds a NUL byte"));
    }
    let mut checks = Vec::new();
    let mut follows = false;
    // To FileCheck, a lone carriage return ends a line too.
    for line in call.input.trim_ascii_end().lines().flat_map(|line| line.split_str("\r")) {
        let is_blank = line.trim_ascii().is_empty();
        if !job.options.checks(line) || is_blank && !follows {
            follows = false;
            continue;
        }
        checks.push(match line {
            b"" => ("-EMPTY", BString::default()),
            _ if is_blank => ("-NEXT", "{{^[[:blank:]]+$}}".into()),
            _ => (
                if follows { "-NEXT" } else { "" },
                escaper.pattern(if call.exact { line } else { line.trim_ascii_end() }),
            ),
        });
        follows = true;
    }
    if checks.is_empty() {
        return Err(Finding::new(
            call.line,
            "there is no output to check; `| count 0` checks that there is none",
        ));
    }
    Ok(checks)
}

/// A tool that prints the test's comments prints its checks, and each of them then matches itself.
pub(super) fn refuse_echo(call: &Call, job: &Job<'_>) -> Result<(), Finding> {
    let mut run_lines = job.lines.iter().filter(|line| line.text.contains_str("RUN:"));
    if !run_lines.any(|line| call.input.contains_str(line.text.trim_ascii())) {
        return Ok(());
    }
    let marker = job.marker.trim_ascii().as_bstr();
    let cause = "the output repeats the test's comments, so each check would match its own text";
    Err(Finding::new(call.line, format!("{cause}; strip them first, as in `grep -v '^{marker}' %s | ...`")))
}

/// The job's lines in `range` less their checks, and the prefixes of those.
pub(super) fn without_checks<'a>(
    job: &Job<'a>,
    range: std::ops::Range<usize>,
) -> Result<(Vec<Line>, BTreeSet<&'a str>), Finding> {
    let (prefixes, mut kept, mut checked_by) = (job.prefixes(), Vec::<Line>::new(), BTreeSet::new());
    let mut follows_check = false;
    for (line, disabled) in job.lines[range.clone()].iter().zip(&job.disabled[range]) {
        let is_comment = line.text.trim_ascii_start().starts_with(job.marker.trim_ascii());
        match Directive::parse(&line.text, &prefixes).filter(|_| is_comment && !disabled) {
            Some(Directive { suffix: "-NOT", .. }) => {
                let cause = "generated checks cannot keep a NOT in its place; remove it, or use --repair";
                return Err(Finding::new(line.number, cause));
            }
            Some(directive) => {
                checked_by.insert(directive.prefix);
                follows_check = true;
            }
            None if follows_check && line.is_blank() && kept.last().is_none_or(Line::is_blank) => {}
            None => {
                kept.push(line.clone());
                follows_check = false;
            }
        }
    }
    trim_end(&mut kept);
    Ok((kept, checked_by))
}

/// Adds a paragraph of checks for each prefix that is needed to check the `outputs` of the job's calls.
pub(super) fn append_checks(
    lines: &mut Vec<Line>,
    job: &Job<'_>,
    outputs: &[Option<Vec<Check>>],
    subject: &Subject<'_>,
    findings: &mut Findings,
) {
    for share in share(job.calls, outputs, PartialEq::eq, Preference::Widest, subject, findings) {
        let checks = outputs[share.calls[0]].as_deref().unwrap_or_default();
        let width = checks.iter().map(|(suffix, _)| suffix.len()).max().unwrap_or(0);
        end_paragraph(lines);
        for (suffix, pattern) in checks {
            let is_padded = !pattern.is_empty() && !job.calls[share.calls[0]].exact;
            let padding = " ".repeat(if is_padded { 1 + width - suffix.len() } else { 0 });
            lines.push(Line::new(join![job.marker, share.prefix, suffix, ":", padding, pattern]));
        }
    }
}
