//! `backlit-lint: allow RULE` for the next line, and `backlit-lint: allow-file RULE` for the file.

use std::collections::BTreeMap;

use backlit_tool::did_you_mean;
use bstr::ByteSlice;

use crate::finding::{Finding, Rule};
use crate::subject::Subject;

const MARKER: &str = "backlit-lint:";

/// The findings that the file does not allow, and its mistakes in allowing, in the file's order.
pub(crate) fn apply(subject: &Subject, mut findings: Vec<Finding>) -> Vec<Finding> {
    let text = &subject.source.text[..];
    let line_end = |from: usize| text[from..].find_byte(b'\n').map_or(text.len(), |at| from + at + 1);
    // The end of each stretch in which a rule is allowed, by the rule and the stretch's start.
    let mut allowed = BTreeMap::<_, usize>::new();
    for start in text.find_iter(MARKER) {
        let (body, next_line) = (start + MARKER.len(), line_end(start));
        let line = text[body..next_line].to_str_lossy();
        // A reason may follow in parentheses, and a comment may have to be closed.
        let mut words = line.split([' ', '\t', '\r', '\n', ',']).filter(|word| !word.is_empty());
        let mut complain = |message: String| {
            let advice = format!("write `{MARKER} allow RULE, ...`, or `allow-file` for the whole file");
            findings.push(Finding::advise(Rule::BadSilencing, start..body, message, advice));
        };
        let scope = match words.next() {
            Some("allow") => text[..start].rfind_byte(b'\n').map_or(0, |at| at + 1)..line_end(next_line),
            Some("allow-file") => 0..text.len(),
            _ => {
                complain("this silences nothing".into());
                continue;
            }
        };
        for name in words.take_while(|word| word.starts_with(char::is_alphabetic)) {
            match Rule::NAMES.iter().find(|(_, known)| *known == name) {
                Some(&(rule, _)) => {
                    let end = allowed.entry((rule, scope.start)).or_default();
                    *end = scope.end.max(*end);
                }
                None => {
                    let hint = did_you_mean(name, Rule::NAMES.map(|(_, known)| known));
                    complain(format!("there is no rule '{}'{hint}", name.escape_debug()));
                }
            }
        }
    }
    findings.retain(|found| {
        // Only the whole file reaches further than the stretch that starts last.
        let mut earlier = allowed.range((found.rule, 0)..=(found.rule, found.span.start));
        earlier.next().into_iter().chain(earlier.next_back()).all(|(_, &end)| end <= found.span.start)
    });
    findings.sort_by_key(|finding| (finding.span.start, finding.rule));
    findings.dedup_by_key(|finding| (finding.span.start, finding.rule));
    findings
}
