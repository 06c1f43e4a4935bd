//! Lines that were meant for the runner, and that it takes for prose.

use bstr::ByteSlice;

use super::{is_crossed_out, is_slip};
use crate::finding::{Finding, Rule};
use crate::heading::{Heading, is_prose};

pub(super) fn misspelt(heading: &Heading<'_>) -> Option<Finding> {
    let gap = heading.after.len() - heading.after.trim_ascii_start().len();
    let (length, body) = match &heading.after[gap..] {
        [b':' | b';', body @ ..] => (gap + 1, body),
        body if gap > 0 => (0, body),
        _ => return None,
    };
    let typed = heading.word.to_ascii_uppercase();
    let is_meant = |keyword: &str| {
        // "Requires asserts" and "Run with -O2" are prose, so small letters need their colon.
        let is_marked = length > 0 || typed == heading.word;
        let fits = if keyword == "RUN" { is_command(body) } else { is_condition(body) };
        let is_alike = typed == keyword || (is_slip(&typed, keyword) && !is_crossed_out(&typed, keyword));
        is_marked && is_alike && fits && !["FAIL", "FAILS", "REQUIRED", "SUPPORTED"].contains(&typed.as_str())
    };
    let keyword =
        ["RUN", "REQUIRES", "XFAIL", "UNSUPPORTED"].into_iter().find(|keyword| is_meant(keyword))?;
    let message = format!("the runner ignores this line, since it does not say '{keyword}:'");
    Some(Finding::replace(Rule::MisspeltKeyword, heading.span_with(length), message, format!("{keyword}:")))
}

fn is_command(text: &[u8]) -> bool {
    ["%s", "%t", "FileCheck"].iter().any(|sign| text.contains_str(sign)) && !is_prose(text)
}

/// Whether the text is features with operators between them. Prose has words side by side.
fn is_condition(text: &[u8]) -> bool {
    let text = text.to_str_lossy();
    let is_operand = |operand: &str| {
        let operand = operand.trim_matches([' ', '\t', '!', '(', ')']);
        !operand.is_empty() && !operand.contains(' ') && !operand.ends_with('.')
    };
    text.split(',').flat_map(|part| part.split("&&")).flat_map(|part| part.split("||")).all(is_operand)
}
