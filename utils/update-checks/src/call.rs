//! One recorded call of FileCheck: what it was given, and what produced that.

use std::path::Path;

use bstr::BString;

#[derive(Clone, Debug, Default)]
pub(crate) struct Call {
    /// The number of its RUN line in the test.
    pub(crate) line: usize,
    /// The commands before FileCheck in its pipeline.
    pub(crate) feeders: Vec<Command>,
    pub(crate) prefixes: Vec<String>,
    /// Whether blanks at the ends of a pattern count, as they do under both
    /// `--strict-whitespace` and `--match-full-lines`.
    pub(crate) exact: bool,
    pub(crate) input: BString,
}

impl Call {
    pub(crate) fn uses(&self, prefix: &str) -> bool {
        self.prefixes.iter().any(|own| own == prefix)
    }

    /// The value that the last feeder to have the flag `-name=value` or `-name value` gives it.
    pub(crate) fn flag(&self, name: &str) -> Option<&str> {
        self.feeders.iter().rev().find_map(|command| command.flag(name))
    }
}

/// A command's words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Command(pub(crate) Vec<String>);

impl Command {
    /// Whether this runs the program `name`, by any path and with any version, as in `/usr/bin/llc-22`.
    pub(crate) fn runs(&self, name: &str) -> bool {
        let program = self.0.first().and_then(|word| Path::new(word).file_name()?.to_str());
        let rest = program.and_then(|program| program.trim_end_matches(".exe").strip_prefix(name));
        let is_version =
            |rest: &str| rest.len() > 1 && rest[1..].bytes().all(|b| b.is_ascii_digit() || b == b'.');
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-') && is_version(rest))
    }

    /// Whether this runs `backlit-analyzer subcommand`.
    pub(crate) fn runs_analyzer(&self, subcommand: &str) -> bool {
        self.runs("backlit-analyzer") && self.0.get(1).is_some_and(|word| word == subcommand)
    }

    fn flag(&self, name: &str) -> Option<&str> {
        self.0.iter().enumerate().rev().find_map(|(at, word)| {
            match word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)? {
                "" => self.0.get(at + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(text: &str) -> Command {
        Command(shlex::split(text).unwrap())
    }

    #[test]
    fn knows_a_program_by_any_path_and_version() {
        for text in ["llc -O2", "/usr/bin/llc-22", "bin/llc.exe"] {
            assert!(command(text).runs("llc"), "{text}");
        }
        for text in ["not llc", "llc-wrapper", "llc-", "echo llc"] {
            assert!(!command(text).runs("llc"), "{text}");
        }
    }

    #[test]
    fn finds_a_flag_in_each_spelling() {
        assert_eq!(command("llc --mcpu=a -mcpus=c").flag("mcpu"), Some("a"));
        assert_eq!(command("llc -mcpu=a -mcpu b").flag("mcpu"), Some("b"));
    }
}
