//! Mends hand-written checks: those that fail are rewritten from the output, and the rest stay.
//!
//! Each call of FileCheck proposes changes to its own directives. A change is made only if every
//! call that reads the directive proposes the same, so mending one RUN line never breaks another.

mod propose;
mod spelling;

use std::collections::BTreeMap;

use backlit_filecheck::{Invocation, align, invocation};
use backlit_tool::{Cancel, Source};
use bstr::ByteSlice;

use self::propose::{Mend, Proposal, propose};
use crate::call::Call;
use crate::findings::{Finding, Findings};
use crate::generate::part_checked_by;
use crate::note;
use crate::options::Options;
use crate::record::{Recording, Replay};
use crate::style::{Escaper, Paths};
use crate::text::{Document, Line, regex};
use crate::update::Draft;

pub(crate) fn repair(
    document: &Document,
    recording: &Recording,
    paths: &Paths,
    findings: &mut Findings,
) -> Result<Draft, Finding> {
    let lines = &document.lines;
    // By the index of a directive's line: the RUN lines that read it, and what each makes of it.
    let mut opinions = BTreeMap::<usize, Vec<(usize, Proposal)>>::new();
    for (call, replay) in recording.calls.iter().zip(&recording.replays) {
        for (at, proposal) in proposals(call, replay, lines, paths)? {
            opinions.entry(at).or_default().push((call.line, proposal));
        }
    }
    let disabled = note::disabled_lines(lines, &Options::default())?;
    let mut new_lines = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let is_kept = disabled[at] || at > 0 && is_keep_mark(&lines[at - 1]);
        match opinions.get(&at).map_or(Ok(None), |opinions| agree(opinions, is_kept)) {
            Ok(None) => new_lines.push(line.clone()),
            Ok(Some(mend)) => {
                new_lines.extend(mend.before.iter().cloned().map(Line::new));
                new_lines.extend(mend.text.clone().map(|text| line.with_text(text)));
                if mend.removes {
                    let gone = line.text.trim_ascii().as_bstr();
                    findings.warn(line.number, format!("the output no longer has this line: {gone}"));
                }
            }
            Err(cause) => findings.fail(line.number, format!("cannot repair this check: {cause}")),
        }
    }
    let mut text = document.render(&new_lines);
    if lines.last().zip(new_lines.last()).is_some_and(|(old, new)| !old.has_end() && old.number == new.number)
    {
        text.truncate(text.trim_end_with(|c| c == '\n' || c == '\r').len());
    }
    Ok(Draft { text, calls: (0..recording.calls.len()).collect() })
}

/// What one call makes of each of its directives, by the index of the directive's line.
fn proposals(
    call: &Call,
    replay: &Replay,
    lines: &[Line],
    paths: &Paths,
) -> Result<Vec<(usize, Proposal)>, Finding> {
    let Some(part) = part_checked_by(replay, lines) else {
        let elsewhere = replay.check_file.display();
        return replay.check(&call.input).map(|()| Vec::new()).map_err(|complaint| {
            Finding::new(
                call.line,
                format!("cannot repair checks in another file, {elsewhere}:\n{complaint}"),
            )
        });
    };
    let (invoked, complaint) = replay.call(&call.input, invocation);
    let Invocation { options, check_file, .. } = invoked.map_err(|_| Finding::new(call.line, complaint))?;
    let (mut text, mut starts) = (Vec::new(), Vec::new());
    for line in &lines[part.clone()] {
        starts.push(text.len());
        text.extend_from_slice(&line.text);
        text.push(b'\n');
    }
    let checks = Source::new(check_file.display().to_string(), text);
    let aligned = align(&checks, &call.input, &options, &Cancel::default());
    let aligned = aligned.map_err(|cause| Finding::new(call.line, cause.to_string()))?;
    let escaper = Escaper::new(paths, call.prefixes.iter().map(String::as_str));
    let places =
        aligned.iter().map(|one| starts.partition_point(|&start| start <= one.directive.span.start) - 1);
    let proposals = propose(&aligned, &checks.text, call, &escaper);
    Ok(places.map(|at| part.start + at).zip(proposals).collect())
}

/// The one change that all the RUN lines want, if they want any.
fn agree(opinions: &[(usize, Proposal)], is_kept: bool) -> Result<Option<&Mend>, String> {
    let mut refusals = opinions.iter().filter_map(|(line, proposal)| Some((line, proposal.as_ref().err()?)));
    if let Some((run_line, cause)) = refusals.next() {
        return Err(format!("{cause} (for the RUN line at line {run_line})"));
    }
    let (first_line, first) = &opinions[0];
    if let Some((other_line, _)) = opinions.iter().find(|(_, proposal)| proposal != first) {
        return Err(format!(
            "the RUN lines at lines {first_line} and {other_line} share it, and their outputs now differ here; \
             give each a prefix of its own"
        ));
    }
    match first {
        Ok(Some(_)) if is_kept => Err("it fails, but it is marked to keep".into()),
        proposal => Ok(proposal.as_ref().ok().and_then(Option::as_ref)),
    }
}

/// A comment that says `KEEP`, alone or with a reason after a colon, protects the line below it.
fn is_keep_mark(line: &Line) -> bool {
    regex!(r"^\W*(COM:\s*)?KEEP(:.*|\s*)$").is_match(&line.text)
}
