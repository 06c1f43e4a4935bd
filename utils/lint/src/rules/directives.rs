//! Lines that were meant as directives of an enabled prefix, and that FileCheck takes for prose.

use backlit_filecheck::Kind;
use bstr::ByteSlice;

use super::{is_crossed_out, is_parked, is_slip};
use crate::finding::{Finding, Rule};
use crate::heading::{Heading, is_prose};
use crate::subject::Subject;

/// A prefix shorter than this has too many neighbours for a near miss to mean anything.
const SHORTEST_GUESSED: usize = 4;

pub(super) fn misspelt(heading: &Heading<'_>, subject: &Subject) -> Option<Finding> {
    let (base, suffix) = split_suffix(heading.word);
    if subject.prefixes.contains(base) {
        return bad_punctuation(heading, suffix);
    }
    let body = heading.body()?;
    // `-mattr=+avx` puts `avx` among the script's words, yet `avx-NEXT:` beside `AVX` is a slip.
    let has_twin =
        !suffix.is_empty() && subject.prefixes.iter().any(|prefix| prefix.eq_ignore_ascii_case(base));
    if (subject.script_words.contains(base) && !has_twin) || is_parked(heading.word) {
        return None;
    }
    // Under `not FileCheck`, a bad directive may be the very thing that is tested.
    let mut prefixes: Vec<_> =
        subject.prefixes.iter().filter(|prefix| !subject.expects_failure(prefix)).collect();
    prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.len()));
    if let Some(meant) = prefixes.iter().find_map(|prefix| with_suffix_mended(heading.word, prefix, subject))
    {
        let message = format!("'{}:' is no directive, since FileCheck has no such suffix", heading.word);
        return Some(Finding::replace(Rule::MalformedDirective, heading.span(), message, meant));
    }

    // "Check: the sum is folded" is prose, so a word in small letters needs more evidence.
    let is_shouted = base.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
    let is_directive = !suffix.is_empty()
        || (!is_prose(body) && !body.is_empty() && (is_shouted || heading.is_among_directives));
    let upper = heading.word.to_ascii_uppercase();
    let (upper_base, upper_suffix) = split_suffix(&upper);
    let is_miscased =
        |prefix: &str| prefix.eq_ignore_ascii_case(upper_base) && (is_directive || !upper_suffix.is_empty());
    let is_near = |prefix: &str| {
        let is_same_but_for_dashes =
            prefix.len() == base.len() && prefix.replace('_', "-") == base.replace('_', "-");
        // `SSE4A` beside `SSE4`, or `AVX512F` beside `AVX512`, is another prefix and no slip.
        let is_slipped =
            prefix.len() >= SHORTEST_GUESSED && is_slip(base, prefix) && !is_sibling(base, prefix);
        is_directive && (is_same_but_for_dashes || (is_slipped && !is_crossed_out(base, prefix)))
    };
    let (meant, cause) = match prefixes.iter().find(|prefix| is_miscased(prefix)) {
        Some(prefix) => (format!("{prefix}{upper_suffix}"), "prefixes are case-sensitive".to_owned()),
        None => {
            let prefix = prefixes.iter().find(|prefix| is_near(prefix))?;
            (format!("{prefix}{suffix}"), format!("no RUN line enables the prefix '{base}'"))
        }
    };
    let message = format!("FileCheck ignores '{}:', since {cause}", heading.word);
    Some(Finding::replace(Rule::MisspeltPrefix, heading.span(), message, meant))
}

/// The word without its suffix, and the suffix with its dash, if it has one that FileCheck knows.
pub(super) fn split_suffix(word: &str) -> (&str, &str) {
    let without_count = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let counted = without_count.strip_suffix("-COUNT-").filter(|_| without_count.len() < word.len());
    let base = counted.or_else(|| Kind::NAMED.iter().find_map(|kind| word.strip_suffix(kind.suffix())));
    word.split_at(base.unwrap_or(word).len())
}

/// Whether the words differ only in the last letter of a name with digits in it.
fn is_sibling(first: &str, second: &str) -> bool {
    let shared = first.bytes().zip(second.bytes()).take_while(|(a, b)| a == b).count();
    first.contains(|c: char| c.is_ascii_digit()) && shared + 1 >= first.len().max(second.len())
}

/// The word is right, so the fault lies between it and the pattern.
fn bad_punctuation(heading: &Heading<'_>, suffix: &str) -> Option<Finding> {
    let (word, after) = (heading.word, heading.after);
    let found = |length, fault: &str, meant: String| {
        let message = format!("FileCheck ignores this line, since {fault}");
        Some(Finding::replace(Rule::MalformedDirective, heading.span_with(length), message, meant))
    };
    if let Some((between, _)) = after.split_once_str(":") {
        let (length, between) = (between.len() + 1, between.to_str_lossy());
        let stray = format!("-{}", between.trim_matches([' ', '\t', '-']));
        if between.trim().is_empty() && !after[length..].starts_with(b":") {
            return found(length, "a space stands before the colon", format!("{word}:"));
        } else if between.trim().starts_with('{')
            && between.to_ascii_uppercase().contains("LIT")
            && length < 16
        {
            return found(length, "the only modifier is {LITERAL}", format!("{word}{{LITERAL}}:"));
        } else if suffix.is_empty() && split_suffix(&stray).0.is_empty() {
            return found(length, "a space divides the directive", format!("{word}{stray}:"));
        }
    }
    let has_pattern = matches!(after, [b' ' | b'\t' | b';', rest @ ..] if !rest.trim_ascii().is_empty());
    let is_directive = match suffix {
        "-EMPTY" => after.trim_ascii().is_empty(),
        "" => has_pattern && heading.is_among_directives && !is_title(word, after),
        // "CHECK-NEXT (and its kin)" heads a section.
        _ => has_pattern && (heading.is_among_directives || !after.starts_with(b" (")),
    };
    if !is_directive || is_prose(after) {
        return None;
    }
    found(usize::from(after.starts_with(b";")), "the directive has no colon", format!("{word}:"))
}

/// Prefixes such as `AVX` also open headings, as in "AVX shuffle tests". Patterns have more than letters.
fn is_title(word: &str, after: &[u8]) -> bool {
    !word.starts_with("CHECK")
        && after.iter().all(|byte| byte.is_ascii_alphabetic() || b" :-,.".contains(byte))
}

/// The directive that `word` was meant to be, if it is `prefix` with a garbled suffix.
fn with_suffix_mended(word: &str, prefix: &str, subject: &Subject) -> Option<String> {
    let tail = word.strip_prefix(prefix)?.to_ascii_uppercase().replace('_', "-");
    let name = tail.trim_matches('-');
    if let Some(count) = name
        .strip_prefix("COUNT")
        .filter(|rest| rest.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit()))
    {
        let count = Some(count.trim_matches('-')).filter(|count| !count.is_empty());
        return Some(format!("{prefix}-COUNT-{}", count.unwrap_or("n")));
    }
    let suffixes = Kind::NAMED.map(Kind::suffix);
    // `CHECK-NEON` and `CHECK-NO` are prefixes, so a slip counts only in a suffix of four letters or more.
    let is_meant = |suffix: &&str| {
        let is_slipped = tail.starts_with('-') && suffix.len() > 4 && is_slip(name, &suffix[1..]);
        let is_shuffled =
            name.len() == 3 && is_slip(name, &suffix[1..]) && name.chars().all(|c| suffix.contains(c));
        name == &suffix[1..] || is_slipped || is_shuffled
    };
    if let Some(suffix) = suffixes.into_iter().find(is_meant) {
        return Some(format!("{prefix}{suffix}"));
    }
    // Two suffixes, or the suffix before the rest of the prefix: `CHECK-NEXT-AVX` for `CHECK-AVX-NEXT`.
    let (suffix, rest) =
        suffixes.into_iter().find_map(|suffix| Some((suffix, tail.strip_prefix(suffix)?)))?;
    let longer = format!("{prefix}{rest}");
    if suffixes.contains(&rest) {
        Some(format!("{prefix}{suffix}"))
    } else {
        subject.prefixes.contains(&longer).then(|| format!("{longer}{suffix}"))
    }
}
