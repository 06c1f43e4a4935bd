//! Chooses the prefixes under which one piece of output is checked, and speaks up when none fits.

use std::collections::BTreeSet;

use crate::call::Call;
use crate::findings::Findings;

/// Which of a call's fitting prefixes is taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Preference {
    /// The first on its RUN line, as in LLVM's scripts. People list the most widely shared first.
    Listed,
    /// The one that the most calls share.
    Widest,
}

/// A prefix, and the calls that use it.
pub(super) struct Share<'a> {
    pub(super) prefix: &'a str,
    /// Their indices, in order.
    pub(super) calls: Vec<usize>,
}

/// The piece of the test that is being checked, for messages.
pub(super) struct Subject<'a> {
    /// Such as `function 'f'`.
    pub(super) name: String,
    pub(super) line: usize,
    /// The prefixes that check it now.
    pub(super) checked_by: &'a BTreeSet<&'a str>,
}

/// Prefixes that check each call's output exactly once, as far as that is possible.
///
/// `outputs` has an entry for each call, `None` where the piece is missing from its output. A prefix
/// fits when all the calls that use it `agree`.
pub(super) fn share<'a, T>(
    calls: &[&'a Call],
    outputs: &[Option<T>],
    agree: impl Fn(&T, &T) -> bool,
    preference: Preference,
    subject: &Subject<'_>,
    findings: &mut Findings,
) -> Vec<Share<'a>> {
    let same =
        |a: usize, b: usize| outputs[a].as_ref().zip(outputs[b].as_ref()).is_some_and(|(a, b)| agree(a, b));
    let mut covered = vec![false; calls.len()];
    let mut shares = Vec::new();
    for (index, call) in calls.iter().enumerate().filter(|(index, _)| outputs[*index].is_some()) {
        let users = |prefix| (0..calls.len()).filter(|&other| calls[other].uses(prefix)).collect();
        let mut fitting =
            (call.prefixes.iter().map(|prefix| Share { prefix, calls: users(prefix) })).filter(|share| {
                share.calls.iter().all(|&other| !covered[other] && (other == index || same(index, other)))
            });
        let chosen = match preference {
            Preference::Listed => fitting.next(),
            Preference::Widest => fitting.min_by_key(|share| std::cmp::Reverse(share.calls.len())),
        };
        if let Some(share) = chosen {
            share.calls.iter().for_each(|&user| covered[user] = true);
            shares.push(share);
        }
    }

    let had_checks =
        |index: &usize| calls[*index].prefixes.iter().any(|prefix| subject.checked_by.contains(&**prefix));
    let (unchecked, absent): (Vec<_>, Vec<_>) =
        (0..calls.len()).filter(|&index| !covered[index]).partition(|&index| outputs[index].is_some());
    if !unchecked.is_empty() {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for &index in &unchecked {
            match groups.iter_mut().find(|group| same(group[0], index)) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        let message = conflict(&subject.name, calls, &groups);
        if unchecked.iter().any(had_checks) {
            findings.fail(subject.line, format!("{message}\n  it has checks now, which would be lost"));
        } else {
            findings.warn(subject.line, message);
        }
    }
    let vanished: Vec<_> = absent.into_iter().filter(had_checks).collect();
    if !vanished.is_empty() {
        let runs = run_lines(calls, &vanished);
        findings.warn(
            subject.line,
            format!("{} loses its checks: it is not in the output of {runs}", subject.name),
        );
    }
    shares
}

/// Says that no prefix fits the `groups` of calls, each of which agrees within itself, and proposes one for each.
pub(super) fn conflict(subject: &str, calls: &[&Call], groups: &[Vec<usize>]) -> String {
    let mut taken: BTreeSet<String> = calls.iter().flat_map(|call| call.prefixes.clone()).collect();
    let mut all = groups.concat();
    all.sort_unstable();
    let mut message = format!(
        "no prefix can check {subject} for {}: each is shared with a RUN line whose output differs",
        run_lines(calls, &all)
    );
    for group in groups {
        let name = new_prefix(calls[group[0]], calls, &taken);
        message += &format!("\n  add the prefix {name} to {}", run_lines(calls, group));
        taken.insert(name);
    }
    message
}

/// A free prefix, named after the flag that sets `call` apart if there is one.
fn new_prefix(call: &Call, calls: &[&Call], taken: &BTreeSet<String>) -> String {
    let differs = |flag: &&str| calls.iter().any(|other| other.flag(flag) != call.flag(flag));
    let value = ["mcpu", "mattr", "mtriple"].into_iter().filter(differs).find_map(|flag| call.flag(flag));
    let word = value.and_then(|value| value.rsplit(',').next()).unwrap_or_default().to_ascii_uppercase();
    let word: String = word.chars().filter(|c| c.is_ascii_alphanumeric() || "-_".contains(*c)).collect();
    let named = Some(word.trim_matches('-').to_owned()).filter(|word| word.starts_with(char::is_alphabetic));
    let numbered = (1..).map(|number| format!("{}{number}", call.prefixes[0]));
    named.into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

fn run_lines(calls: &[&Call], indices: &[usize]) -> String {
    let numbers: Vec<_> = indices.iter().map(|&index| calls[index].line.to_string()).collect();
    match numbers.split_last() {
        Some((last, [])) => format!("the RUN line at line {last}"),
        Some((last, others)) => format!("the RUN lines at lines {} and {last}", others.join(", ")),
        None => String::new(),
    }
}
