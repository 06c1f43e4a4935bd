//! Directives whose prefix no RUN line enables.

use std::collections::BTreeMap;

use super::directives::split_suffix;
use super::{is_crossed_out, is_parked};
use crate::finding::{Finding, Rule};
use crate::heading::{Heading, is_prose};
use crate::subject::Subject;

/// One finding for each prefix, on its first directive. If FileCheck never runs, one for the file.
pub(super) fn unused(headings: &[Heading<'_>], subject: &Subject) -> Vec<Finding> {
    if subject.is_opaque {
        return Vec::new();
    }
    let mut by_prefix: BTreeMap<&str, Vec<&Heading<'_>>> = BTreeMap::new();
    for heading in headings.iter().filter(|heading| heading.body().is_some()) {
        by_prefix.entry(split_suffix(heading.word).0).or_default().push(heading);
    }
    by_prefix.retain(|prefix, uses| {
        let is_enabled = subject.prefixes.contains(*prefix) || subject.script_words.contains(*prefix);
        let is_tested = |known: &String| prefix.starts_with(known) && subject.expects_failure(known);
        let is_off = is_parked(prefix)
            || subject.prefixes.iter().any(is_tested)
            || subject.prefixes.iter().any(|known| is_crossed_out(prefix, known));
        !is_enabled && !is_off && is_prefix(prefix, uses, subject)
    });

    let runs_filecheck = !subject.prefixes.is_empty() || subject.script_words.contains("FileCheck");
    if !runs_filecheck {
        let first = by_prefix.values().map(|uses| uses[0]).min_by_key(|heading| heading.start);
        let finding = first.map(|first| {
            let message =
                format!("no RUN line runs FileCheck, so {}", unread(by_prefix.values().map(Vec::len).sum()));
            Finding::advise(
                Rule::NoFileCheck,
                first.span(),
                message,
                "pipe the tool's output into `FileCheck %s`",
            )
        });
        return Vec::from_iter(finding);
    }
    let findings = by_prefix.into_iter().map(|(prefix, uses)| {
        let message = format!("no RUN line enables the prefix '{prefix}', so {}", unread(uses.len()));
        let advice = format!("add {prefix} to a RUN line's --check-prefixes, or delete its directives");
        Finding::advise(Rule::UnusedPrefix, uses[0].span(), message, advice)
    });
    findings.collect()
}

/// Whether `word:` starts directives, where `TODO:` or `Note:` would not.
fn is_prefix(word: &str, uses: &[&Heading<'_>], subject: &Subject) -> bool {
    let checks_something = |heading: &&&Heading<'_>| heading.body().is_some_and(|body| !is_prose(body));
    let has_suffix = uses.iter().filter(checks_something).any(|heading| heading.word.len() > word.len());
    let is_shouted = !word.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_kin = |known: &String| word.strip_prefix(known).is_some_and(|rest| rest.starts_with(['-', '_']));
    // With no suffix to go by, it must sit among directives and have a pattern.
    let sits_among = |heading: &&Heading<'_>| heading.is_among_directives && heading.after.len() > 2;
    let mut shaped = uses.iter().filter(checks_something).filter(|heading| sits_among(heading));
    has_suffix
        || word.starts_with("CHECK")
        || (is_shouted && subject.prefixes.iter().any(is_kin))
        || (is_shouted && shaped.nth(1).is_some())
}

fn unread(count: usize) -> String {
    if count == 1 {
        "this directive is never checked".into()
    } else {
        format!("{count} directives are never checked")
    }
}
