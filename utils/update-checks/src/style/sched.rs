//! The `sched` style: each instruction with its `sched: [latency:throughput]` comment.
//!
//! A label at the start of a line that is not local starts a function, whose checks follow its code.

use std::collections::HashMap;

use bstr::{BString, ByteSlice};

use super::lines::{Check, append_checks, refuse_echo, without_checks};
use super::sharing::Subject;
use super::{Escaper, Job};
use crate::findings::{Finding, Findings};
use crate::text::{Line, end_paragraph, join, regex};

/// The name of the code before the first label.
const UNNAMED: &[u8] = b"";

pub(super) fn generate(job: &Job<'_>, findings: &mut Findings) -> Result<Vec<Line>, Finding> {
    job.calls.iter().try_for_each(|call| refuse_echo(call, job))?;
    let escaper = Escaper::new(job.paths, job.prefixes());
    let mut outputs: Vec<_> =
        job.calls.iter().map(|call| checks_by_function(&call.input, job, &escaper)).collect();

    let mut starts = vec![(0, UNNAMED)];
    for (index, line) in job.lines.iter().enumerate() {
        if let Some(name) = function_label(&line.text) {
            starts.push((start_of_heading(job, index), name));
        }
    }
    let mut lines = Vec::new();
    for (index, &(start, name)) in starts.iter().enumerate() {
        let range = start..starts.get(index + 1).map_or(job.lines.len(), |(next, _)| *next);
        let is_wanted = job.options.function.as_ref().is_none_or(|wanted| wanted.as_bytes() == name);
        if !is_wanted || job.disabled[range.clone()].iter().all(|disabled| *disabled) {
            lines.extend_from_slice(&job.lines[range]);
            continue;
        }
        let (code, checked_by) = without_checks(job, range.clone())?;
        lines.extend(code);
        let outputs: Vec<_> = outputs.iter_mut().map(|output| output.remove(name)).collect();
        let name = if name == UNNAMED { "the code".into() } else { format!("function '{}'", name.as_bstr()) };
        let subject = Subject { name, line: job.lines[start].number, checked_by: &checked_by };
        append_checks(&mut lines, job, &outputs, &subject, findings);
        if range.end < job.lines.len() {
            end_paragraph(&mut lines);
        }
    }
    Ok(lines)
}

fn function_label(line: &[u8]) -> Option<&[u8]> {
    let label = regex!(r"^[A-Za-z_$][\w.$]*:").find(line)?;
    Some(&line[..label.end() - 1])
}

/// Where the comments and directives that introduce the label at `index` start.
fn start_of_heading(job: &Job<'_>, index: usize) -> usize {
    let prefixes = job.prefixes();
    let is_heading = |line: &&Line| {
        regex!(r"^\s*(#|\.\w+(\s|$))").is_match(&line.text)
            && super::Directive::in_comment(&line.text, &prefixes).is_none()
    };
    index - job.lines[..index].iter().rev().take_while(is_heading).count()
}

fn checks_by_function<'a>(
    output: &'a [u8],
    job: &Job<'_>,
    escaper: &Escaper,
) -> HashMap<&'a [u8], Vec<Check>> {
    let mut functions = HashMap::<_, Vec<_>>::new();
    let (mut function, mut follows) = (UNNAMED, false);
    for line in output.lines() {
        let label = function_label(line);
        let is_code = !regex!(r"^\s*($|#|\.\w+(\s|$))").is_match(line);
        if label.is_none() && !(is_code && job.options.checks(line)) {
            follows = false;
            continue;
        }
        let words: Vec<_> = line.fields_with(|c| c.is_ascii_whitespace()).collect();
        let mut pattern = escaper.pattern(&words.join(&b' '));
        // Without this, the check of an instruction that has no comment would pass with any.
        if !line.contains_str("sched: [") && !pattern.ends_with(b":") {
            pattern = join![pattern, "{{$}}"];
        }
        function = label.unwrap_or(function);
        let check: (_, BString) = match label {
            Some(_) => ("-LABEL", pattern),
            None => (if follows { "-NEXT" } else { "" }, pattern),
        };
        functions.entry(function).or_default().push(check);
        follows = true;
    }
    functions
}
