//! Turns a tool's output into patterns that match it, and that mean nothing more to FileCheck or the runner.

use std::borrow::Cow;
use std::path::Path;

use bstr::{BString, ByteVec};
use regex::bytes::{Captures, Regex, RegexBuilder};

use crate::text::{join, regex};

/// The folders that differ from one checkout or run to the next.
#[derive(Default)]
pub(crate) struct Paths {
    /// Each with the pattern that stands for it, the longest first.
    replaced: Vec<(BString, &'static str)>,
}

impl Paths {
    /// For a test in `folder` whose `%t` starts with `scratch`, on a system whose temporary files go to `temporary`.
    pub(crate) fn new(folder: &Path, scratch: &Path, temporary: &Path) -> Self {
        let folders = [Some(folder), scratch.parent(), scratch.ancestors().nth(2), Some(temporary)];
        let folders = folders.into_iter().flatten().filter(|folder| folder.parent().is_some());
        let pattern = |folder| if folder == temporary { ANY_NAME } else { "" };
        let mut replaced: Vec<(BString, _)> = folders
            .map(|folder| (Vec::from_path_lossy(folder).into_owned().into(), pattern(folder)))
            .collect();
        replaced.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        Self { replaced }
    }
}

/// What follows the system's temporary folder is made up anew in each run.
const ANY_NAME: &str = r"/[\w./-]+";

pub(crate) struct Escaper {
    /// Matches a path in group 1, a directive's name and colon in group 2, or brackets.
    special: Regex,
}

impl Escaper {
    pub(crate) fn new<'a>(paths: &Paths, prefixes: impl IntoIterator<Item = &'a str>) -> Self {
        let hex = |path: &BString| path.iter().map(|byte| format!(r"\x{byte:02x}")).collect::<String>();
        let paths = paths
            .replaced
            .iter()
            .map(|(path, rest)| format!(r"\B{}\b{rest}|", hex(path)))
            .collect::<String>();
        let prefixes = prefixes.into_iter().map(regex::escape).collect::<Vec<_>>().join("|");
        // A brace is taken with what follows it, since `{` and `{{.*}}` would read as `{{{`.
        let special = format!(r"\{{*({paths}[^\x00-\xff])|\b((?:{prefixes})(?:-[A-Z0-9]+)*:)|\{{\{{+|\[\[+");
        let special = RegexBuilder::new(&special).unicode(false).size_limit(usize::MAX).build();
        Self { special: special.expect("every part is escaped") }
    }

    /// A pattern for a line of output.
    pub(crate) fn pattern(&self, output: &[u8]) -> BString {
        self.escape(output, true)
    }

    /// The same for a pattern that has taken on words of the output, and whose brackets are meant.
    pub(crate) fn within_pattern(&self, pattern: &[u8]) -> BString {
        self.escape(pattern, false)
    }

    fn escape(&self, text: &[u8], brackets: bool) -> BString {
        let escaped = self.special.replace_all(text, |found: &Captures<'_>| {
            let escape_each = |text: &[u8]| text.iter().flat_map(|&byte| [b'\\', byte]).collect::<Vec<_>>();
            match (found.get(1), found.get(2)) {
                (Some(path), _) => join!["{{", escape_each(&found[0][..found[0].len() - path.len()]), ".*}}"],
                (_, Some(name)) => join![name.as_bytes()[..name.len() - 1], "{{:}}"],
                _ if brackets => join!["{{", escape_each(&found[0]), "}}"],
                _ => found[0].into(),
            }
        });
        defuse(&escaped).into_owned().into()
    }
}

/// Hides the runner's keywords, which it would obey anywhere in a line: output that holds `RUN:` must stay text.
pub(super) fn defuse(pattern: &[u8]) -> Cow<'_, [u8]> {
    let keyword = regex!(r"(RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE|UTC_ARGS):|(END)\.$");
    keyword.replace_all(pattern, |found: &Captures<'_>| match found.get(1) {
        Some(keyword) => join![keyword.as_bytes(), "{{:}}"],
        None => join![r"END{{\.}}"],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_would_be_read_as_more_than_text() {
        let paths = Paths::new("/src/t".as_ref(), "/tmp/run/t/Output/a.test".as_ref(), "/tmp".as_ref());
        let escaper = Escaper::new(&paths, ["B"]);
        for (output, pattern) in [
            ("{a} [b] }} ]]", "{a} [b] }} ]]"),
            ("{{{a [[b", r"{{\{\{\{}}a {{\[\[}}b"),
            ("/src/t/a.c:3 /src/two /usr/tmp/x", "{{.*}}/a.c:3 /src/two /usr/tmp/x"),
            ("{/tmp/run/t/Output/a.test.tmp} /tmp/x81.o", r"{{\{.*}}/a.test.tmp} {{.*}}"),
            ("B-NOT: AB: RUN: rm END.", r"B-NOT{{:}} AB: RUN{{:}} rm END{{\.}}"),
        ] {
            assert_eq!(escaper.pattern(output.as_bytes()), pattern);
        }
    }
}
