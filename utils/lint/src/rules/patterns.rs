//! Directives that FileCheck reads, but whose patterns do not check what they seem to.

use std::ops::Range;

use backlit_filecheck::{Fate, Inspection, Kind, align};
use backlit_tool::Cancel;
use bstr::ByteSlice;

use super::Inspected;
use crate::finding::{Finding, Rule};
use crate::subject::{Echo, Subject};

/// Perl's classes, as members of a POSIX bracket.
const CLASSES: [(u8, &str); 3] = [(b'd', "0-9"), (b'w', "[:alnum:]_"), (b's', "[:space:]")];

pub(super) fn apply(calls: &[Inspected<'_>], subject: &Subject, cancel: &Cancel) -> Vec<Finding> {
    let text = &subject.source.text[..];
    let mut findings = Vec::from_iter(matches_anything(calls, subject));
    for inspected @ (call, directives) in calls {
        if call.echo != Echo::Itself || needs_only_its_directives(inspected, subject, cancel) {
            findings.extend(self_match(inspected, text));
        }
        for directive in directives {
            findings.extend(
                directive
                    .expressions
                    .iter()
                    .filter(|_| !call.is_python_port)
                    .flat_map(|span| perl_escapes(text, span.clone())),
            );
            findings.extend(directive.undefined.iter().map(|span| {
                let name = text[span.clone()].as_bstr();
                let message = format!("'{name}' is never defined for the RUN line on line {}", call.line);
                let advice = format!("capture it first, as in [[{name}:...]], or pass -D{name}=...");
                Finding::advise(Rule::UndefinedVariable, span.clone(), message, advice)
            }));
        }
    }
    findings
}

fn perl_escapes(text: &[u8], expression: Range<usize>) -> Vec<Finding> {
    let (mut findings, mut at) = (Vec::new(), expression.start);
    let mut depth = 0_usize;
    while at < expression.end {
        match text[at..expression.end] {
            [b'\\', letter, ..] => {
                let members = CLASSES.iter().find(|(known, _)| *known == letter.to_ascii_lowercase());
                if let Some((_, members)) = members.filter(|_| depth == 0 || letter.is_ascii_lowercase()) {
                    let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
                    let class =
                        if depth > 0 { (*members).to_owned() } else { format!("[{negation}{members}]") };
                    let letter = char::from(letter);
                    let message = format!("in FileCheck, \\{letter} is just the letter '{letter}'");
                    findings.push(Finding::replace(Rule::PerlEscape, at..at + 2, message, class));
                }
                at += usize::from(depth == 0 || letter != b']');
            }
            [b'[', ..] => depth += 1,
            [b']', ..] => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    findings
}

/// Whether nothing that the tool prints could fail the directive.
pub(super) fn is_vacuous(inspection: &Inspection<'_>) -> bool {
    inspection.matches_anything && may_skip_lines(inspection)
}

fn may_skip_lines(inspection: &Inspection<'_>) -> bool {
    matches!(inspection.directive.kind, Kind::Plain | Kind::Count(_) | Kind::Dag | Kind::Label)
}

fn matches_anything(calls: &[Inspected<'_>], subject: &Subject) -> Option<Finding> {
    let checks_nothing = |(call, directives): &Inspected<'_>| {
        !call.options.has_implicit_nots() && !directives.is_empty() && directives.iter().all(is_vacuous)
    };
    if calls.len() < subject.calls.len() || !calls.iter().all(checks_nothing) {
        return None;
    }
    let first = &calls.first()?.1[0].directive;
    let message = "every check in this test matches any output".to_owned();
    Some(Finding::advise(
        Rule::MatchesAnything,
        first.pattern.clone(),
        message,
        "check some text that the tool must print",
    ))
}

/// A test that is its own input holds that input on purpose. It is at fault only if it passes without.
fn needs_only_its_directives((call, directives): &Inspected<'_>, subject: &Subject, cancel: &Cancel) -> bool {
    let text = &subject.source.text;
    let lines = directives.iter().map(|one| {
        let start = text[..one.directive.span.start].rfind_byte(b'\n').map_or(0, |at| at + 1);
        &text[start..one.directive.span.end]
    });
    let aligned = align(&subject.source, &bstr::join("\n", lines), &call.options, cancel);
    aligned
        .is_ok_and(|all| all.iter().all(|one| matches!(one.fate, Fate::Matched(_)) && one.extra.is_empty()))
}

/// The call's first directive that its own line would satisfy.
fn self_match((call, directives): &Inspected<'_>, text: &[u8]) -> Option<Finding> {
    let is_echoed = |inspection: &Inspection<'_>| match call.echo {
        Echo::Nothing => false,
        Echo::Everything | Echo::Itself => true,
        // A message quotes the line that it is about, with any comment at its end.
        Echo::QuotedLines => {
            let before = text[..inspection.directive.span.start].rsplit_str("\n").next().unwrap_or_default();
            let pattern = &text[inspection.directive.pattern.clone()];
            before.iter().any(u8::is_ascii_alphanumeric)
                && ["error:", "warning:"].iter().any(|word| pattern.contains_str(word))
        }
    };
    let mut met = directives
        .iter()
        .filter(|one| one.matches_itself && !one.matches_anything && may_skip_lines(one) && is_echoed(one));
    let first = met.next()?;
    let others = match met.count() {
        0 => String::new(),
        count => format!(" (as can {count} more)"),
    };
    let message =
        format!("this check can match its own text{others}, which the RUN line on line {} echoes", call.line);
    let advice = match call.echo {
        Echo::QuotedLines => "move the directive to a line of its own",
        _ => "strip the comments from the input, or start the pattern with {{^}}",
    };
    Some(Finding::advise(Rule::SelfMatch, first.directive.pattern.clone(), message, advice))
}
