//! `backlit --lint`: finding the checks and tests that do nothing, without running them.
//!
//! Precision matters more than recall, so every rule stays quiet where a line may be prose.
//! `subject` gathers what a test's RUN lines say, each module of `rules` looks for one family of
//! mistakes, `silence` drops what the file allows, and `output` prints the rest.
//!
//! This crate is internal to backlit, and its interface may change in any release.

mod finding;
mod heading;
mod output;
mod rules;
mod silence;
mod subject;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use backlit_runner::{LintFormat, Test};
use backlit_tool::{Context, Error};
use rayon::prelude::*;

use subject::Subject;

/// Lints `tests`. The status is 1 if anything was found, and 2 if some test could not be read.
pub fn run(tests: &[Test], format: LintFormat, context: &mut Context<'_>) -> u8 {
    let (cwd, cancel) = (context.cwd, context.cancel);
    let read: Vec<_> =
        tests.par_iter().filter(|test| test.is_scripted()).map(|test| Subject::read(test, cwd)).collect();
    let (mut subjects, mut is_incomplete) = (Vec::new(), false);
    for result in read {
        match result {
            Ok(subject) => subjects.push(subject),
            Err(error) => {
                context.report(&error);
                is_incomplete = true;
            }
        }
    }
    subjects.sort_by(|first, second| first.path.cmp(&second.path));
    subjects.dedup_by(|first, second| first.path == second.path);
    lend_prefixes(&mut subjects);

    let findings = |subject| (subject, silence::apply(subject, rules::apply(subject, cancel)));
    let results: Vec<_> = subjects.par_iter().map(findings).collect();
    let report = match format {
        LintFormat::Text => output::text(
            &results,
            context.terminals.stdout && context.var("NO_COLOR").is_none_or(|value| value.is_empty()),
        ),
        LintFormat::Json => output::json(&results),
    };
    if let Err(error) = cancel.check().and_then(|()| context.stdout.write_all(&report).map_err(Error::from)) {
        context.report(&error);
        return 2;
    }
    if is_incomplete { 2 } else { u8::from(results.iter().any(|(_, findings)| !findings.is_empty())) }
}

/// One test may serve as the check file of another, which then enables prefixes in it.
fn lend_prefixes(subjects: &mut [Subject]) {
    let mut lent: HashMap<PathBuf, BTreeSet<String>> = HashMap::new();
    for call in subjects.iter().flat_map(|subject| &subject.calls) {
        lent.entry(call.check_file.clone()).or_default().extend(call.options.check_prefixes.iter().cloned());
    }
    for subject in subjects {
        subject.prefixes.extend(lent.remove(&subject.path).unwrap_or_default());
    }
}
