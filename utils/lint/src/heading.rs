//! The first word of each comment, which is where a directive that FileCheck misses would be.

use std::collections::BTreeSet;
use std::ops::Range;

use backlit_filecheck::directives;
use bstr::ByteSlice;

use crate::subject::Subject;

/// The keywords that the runner acts on, wherever they stand in a line.
const KEYWORDS: [&str; 6] = ["RUN:", "DEFINE:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:", "ALLOW_RETRIES:"];

/// Words that English has and that a tool's output seldom strings together.
const PROSE_WORDS: &str = "an are as be because but by can cannot does doesn't don't for from has have here if in \
                           is isn't it its must of on only should since so than that the their there these this \
                           uses was we when where which will with won't would";

/// The start of a comment in which neither the runner nor FileCheck sees anything.
pub(crate) struct Heading<'a> {
    /// Letters, digits, `-` and `_`.
    pub(crate) word: &'a str,
    pub(crate) start: usize,
    /// The rest of the line.
    pub(crate) after: &'a [u8],
    /// Whether the line above or below holds a directive.
    pub(crate) is_among_directives: bool,
}

impl<'a> Heading<'a> {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.start + self.word.len()
    }

    /// The word and so many bytes after it.
    pub(crate) fn span_with(&self, more: usize) -> Range<usize> {
        self.start..self.span().end + more
    }

    /// What follows the colon, if one comes right after the word. `std::x` has none.
    pub(crate) fn body(&self) -> Option<&'a [u8]> {
        self.after.strip_prefix(b":").filter(|body| !body.starts_with(b":"))
    }
}

/// Whether the text reads as a sentence.
pub(crate) fn is_prose(text: &[u8]) -> bool {
    let is_prose_word =
        |word: &[u8]| PROSE_WORDS.split(' ').any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
    let ends_sentence = matches!(text.trim_ascii_end(), [.., b'a'..=b'z', b'.' | b'?']);
    !text.contains_str("{{")
        && !text.contains_str("[[")
        && (ends_sentence || text.split_str(" ").any(is_prose_word))
}

pub(crate) fn headings(subject: &Subject) -> Vec<Heading<'_>> {
    let text = &subject.source.text[..];
    let prefixes: Vec<_> = subject.prefixes.iter().map(String::as_str).collect();
    let own_comments = subject.calls.iter().flat_map(|call| &call.options.comment_prefixes);
    let comments: BTreeSet<_> =
        own_comments.map(|prefix| format!("{prefix}:")).chain(["COM:".into()]).collect();
    let mut live =
        directives(text, &prefixes, &[]).into_iter().map(|directive| directive.span.start).peekable();

    // A comment opens as the lines with directives and keywords do.
    let (mut leaders, mut lines, mut start) = (BTreeSet::new(), Vec::new(), 0);
    for line in text.lines_with_terminator() {
        let end = start + line.len();
        let directive = std::iter::from_fn(|| live.next_if(|&at| at < end)).min().map(|at| at - start);
        let acts = directive.or_else(|| KEYWORDS.iter().find_map(|keyword| line.find(keyword)));
        if let Some(leader) =
            acts.map(|at| leader(&line[..at])).filter(|leader| !leader.iter().copied().any(is_word_byte))
        {
            leaders.insert(leader);
        }
        let is_seen = acts.is_some() || comments.iter().any(|comment| line.contains_str(comment));
        lines.push((start, line.trim_end_with(|c| c == '\n' || c == '\r'), directive.is_some(), is_seen));
        start = end;
    }

    let has_directive =
        |index: Option<usize>| index.and_then(|index| lines.get(index)).is_some_and(|line| line.2);
    let unseen = lines.iter().enumerate().filter(|(_, line)| !line.3);
    let headings = unseen.filter_map(|(index, &(start, line, ..))| {
        let at = comment_start(line, &leaders)?;
        let length = line[at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        let word =
            line[at..at + length].to_str().ok().filter(|word| word.starts_with(char::is_alphabetic))?;
        let is_among_directives = has_directive(index.checked_sub(1)) || has_directive(Some(index + 1));
        Some(Heading { word, start: start + at, after: &line[at + length..], is_among_directives })
    });
    headings.collect()
}

/// Where the first word of the line's comment starts. With no `leaders` to go by, any opening will do.
fn comment_start(line: &[u8], leaders: &BTreeSet<&[u8]>) -> Option<usize> {
    let first_word = |from: usize| Some(from + line[from..].iter().position(u8::is_ascii_alphanumeric)?);
    let first = first_word(0)?;
    let opening = leader(&line[..first]);
    let is_known = |leader: &&[u8]| opening == *leader || (!leader.is_empty() && opening.starts_with(leader));
    if leaders.is_empty() || leaders.iter().any(is_known) {
        return Some(first);
    }
    leaders.iter().filter(|leader| !leader.is_empty()).find_map(|leader| {
        let after = line.find([b" ", *leader].concat())? + 1 + leader.len();
        first_word(after).filter(|&at| line[after..at].trim_ascii().is_empty())
    })
}

fn leader(before: &[u8]) -> &[u8] {
    before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before).trim_ascii()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}
