//! Recognises the lines that a generator writes: a comment marker, one directive, and nothing before them.

use std::collections::BTreeSet;

use backlit_filecheck::Kind;
use bstr::ByteSlice;

pub(crate) struct Directive<'a> {
    pub(crate) prefix: &'a str,
    /// Such as `-NEXT`, or empty.
    pub(crate) suffix: &'a str,
    pub(crate) pattern: &'a [u8],
}

impl<'a> Directive<'a> {
    /// The directive that `line` consists of, if it has one of `prefixes`.
    pub(crate) fn parse(line: &'a [u8], prefixes: &BTreeSet<&str>) -> Option<Self> {
        let name_start = line.iter().position(|&b| !b.is_ascii_punctuation() && !b.is_ascii_whitespace())?;
        let (name, pattern) = line[name_start..].split_at(line[name_start..].find_byte(b':')?);
        let name = name.to_str().ok()?.trim_end_matches("{LITERAL}");
        let prefix = match name.rsplit_once("-COUNT-") {
            _ if prefixes.contains(name) => name,
            Some((prefix, _)) => prefix,
            None => Kind::NAMED.iter().find_map(|kind| name.strip_suffix(kind.suffix()))?,
        };
        let (suffix, pattern) = (&name[prefix.len()..], pattern[1..].trim_ascii());
        prefixes.contains(prefix).then_some(Self { prefix, suffix, pattern })
    }

    /// The same, where the line must be a comment of assembly or IR, since `X:` alone is a label there.
    pub(crate) fn in_comment(line: &'a [u8], prefixes: &BTreeSet<&str>) -> Option<Self> {
        let line = line.trim_ascii_start();
        let comment = [";", "#", "//"].iter().find_map(|marker| line.strip_prefix(marker.as_bytes()))?;
        // LLVM's scripts take `;; CHECK:` for prose, and people use that to protect a check.
        comment.trim_ascii_start().first().filter(|first| first.is_ascii_alphanumeric())?;
        Self::parse(comment, prefixes)
    }
}
